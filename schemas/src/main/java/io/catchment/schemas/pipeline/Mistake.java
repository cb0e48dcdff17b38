package io.catchment.schemas.pipeline;

/** Something that the user can put right. Its message says where, what and how. */
public final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Mistake(String message) {
    super(message);
  }
}
