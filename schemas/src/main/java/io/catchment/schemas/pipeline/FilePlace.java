package io.catchment.schemas.pipeline;

import java.io.Serializable;

/**
 * A place in a pipeline file.
 *
 * @param subject what stands there, such as {@code view "late"}; empty at the top level
 */
public record FilePlace(String file, int line, String subject) implements Serializable {
  public UserException mistake(String problem) {
    return new UserException(say(problem));
  }

  /** Refuses something that the file format has a word for but this version cannot do. */
  public UserException unavailable(String what, String advice) {
    return mistake((what + " is not available in this version. " + advice).strip());
  }

  public String say(String remark) {
    return file + ":" + line + ": " + (subject.isEmpty() ? "" : subject + ": ") + remark;
  }

  public FilePlace linesLater(int lines) {
    return new FilePlace(file, line + lines, subject);
  }
}
