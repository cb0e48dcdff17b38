package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of an entity's paradigm test and coherence test.
 *
 * @param agreed the value, if the status is {@link Status#AGREED}
 * @param inSynchronization whether the relation is synchronization rather than identity
 * @param rulings in the order of the feature's holders
 */
public record Verdict(
    Status status,
    @Nullable Value agreed,
    boolean inSynchronization,
    boolean incoherent,
    List<HolderVerdict> rulings) {

  enum Status {
    EMPTY,
    AGREED,
    UNSUPPLIED,
    DISPUTED
  }

  public static Verdict of(Feature feature, Tuple tuple) {
    List<HolderValues> holdings = tuple.holdings();
    long rowsWithValue = 0;
    for (HolderValues holding : holdings) {
      rowsWithValue += holding.rowsWithValue();
    }
    for (int supplier = 0; supplier < feature.supplierCount(); supplier++) {
      if (holdings.get(supplier).rowsWithValue() > 0) {
        return supplied(feature, tuple, supplier, rowsWithValue);
      }
    }
    boolean tested = rowsWithValue > 0 && feature.paradigm() == Paradigm.ACTIVE;
    // That no supplier has a row is said once, and not for each column.
    boolean incoherent =
        tested && feature.coherence() == Coherence.STRONG && tuple.column() == Tuple.WHOLE;
    return new Verdict(
        rowsWithValue == 0 ? Status.EMPTY : Status.UNSUPPLIED,
        null,
        tested,
        incoherent,
        rulings(
            feature,
            holder -> incoherent ? unsupplied(feature, holder) : new HolderVerdict.Quiet()));
  }

  /** A value is missing at the suppliers, but a whole row is extra at the users. */
  private static HolderVerdict unsupplied(Feature feature, int holder) {
    if (holder < feature.supplierCount()) {
      return feature.hasColumns() ? new HolderVerdict.Quiet() : new HolderVerdict.Missing();
    }
    return feature.hasColumns() ? new HolderVerdict.Extra() : new HolderVerdict.Quiet();
  }

  /**
   * Whether {@link #of} has a message for an entity whose rows all hold the same.
   *
   * @param supplied whether a supplier's row is among them
   * @param lacking whether a holder or source that is required has none
   */
  static boolean faultsUnanimous(Feature feature, boolean supplied, boolean lacking) {
    return supplied
        ? lacking
        : feature.paradigm() == Paradigm.ACTIVE && feature.coherence() == Coherence.STRONG;
  }

  /** The winner is the first supplier that has a value. */
  private static Verdict supplied(Feature feature, Tuple tuple, int winner, long rowsWithValue) {
    List<HolderValues> holdings = tuple.holdings();
    Value reference = requireNonNull(holdings.get(winner).values().least());
    int firstToDispute = winner;
    while (firstToDispute < holdings.size() && !holdings.get(firstToDispute).disputes(reference)) {
      firstToDispute++;
    }
    boolean disputed = firstToDispute < holdings.size();
    // The holders before this one must agree among themselves for there to be a value to expect.
    int deciders =
        feature.onConflict() == OnConflict.PRIORITY ? winner + 1 : feature.supplierCount();
    IntFunction<HolderVerdict> ruling;
    if (firstToDispute < deciders) {
      ruling =
          holder -> holder < deciders ? new HolderVerdict.Conflict() : new HolderVerdict.Quiet();
    } else {
      ruling = holder -> new HolderVerdict.Expect(reference, isDemanded(feature, tuple, holder));
    }
    return new Verdict(
        disputed ? Status.DISPUTED : Status.AGREED,
        disputed ? null : reference,
        feature.paradigm() == Paradigm.ACTIVE || rowsWithValue >= 2,
        disputed,
        rulings(feature, ruling));
  }

  private static boolean isDemanded(Feature feature, Tuple tuple, int holder) {
    return tuple.column() == Tuple.WHOLE
        && switch (feature.holders().get(holder).required()) {
          case FALSE -> false;
          case TRUE -> tuple.holding(holder).rowsWithValue() == 0;
          case EACH -> true;
        };
  }

  private static List<HolderVerdict> rulings(Feature feature, IntFunction<HolderVerdict> ofHolder) {
    List<HolderVerdict> rulings = new ArrayList<>(feature.holders().size());
    for (int holder = 0; holder < feature.holders().size(); holder++) {
      rulings.add(ofHolder.apply(holder));
    }
    return rulings;
  }

  public HolderVerdict on(int holder) {
    return rulings.get(holder);
  }
}
