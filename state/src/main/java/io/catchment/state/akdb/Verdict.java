package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of an entity's paradigm test and coherence test.
 *
 * @param agreed the value, if the status is {@link Status#AGREED}
 * @param inSynchronization whether the relation is synchronization rather than identity
 * @param rulings in the order of the feature's holders
 */
record Verdict(
    Status status,
    @Nullable Value agreed,
    boolean inSynchronization,
    boolean incoherent,
    List<Ruling> rulings) {

  enum Status {
    EMPTY,
    AGREED,
    UNSUPPLIED,
    DISPUTED
  }

  static Verdict of(Feature feature, Tuple tuple) {
    List<Holding> holdings = tuple.holdings();
    long rowsWithValue = 0;
    for (Holding holding : holdings) {
      rowsWithValue += holding.rowsWithValue();
    }
    for (int supplier = 0; supplier < feature.supplierCount(); supplier++) {
      if (holdings.get(supplier).rowsWithValue() > 0) {
        return supplied(feature, holdings, supplier, rowsWithValue);
      }
    }
    boolean tested = rowsWithValue > 0 && feature.paradigm() == Paradigm.ACTIVE;
    boolean incoherent = tested && feature.coherence() == Coherence.STRONG;
    return new Verdict(
        rowsWithValue == 0 ? Status.EMPTY : Status.UNSUPPLIED,
        null,
        tested,
        incoherent,
        rulings(
            feature,
            holder ->
                incoherent && holder < feature.supplierCount()
                    ? new Ruling.Missing()
                    : new Ruling.Quiet()));
  }

  /**
   * Whether {@link #of} has a message for an entity whose rows all hold one value. At least one
   * holder has rows.
   */
  static boolean faultsUnanimous(Feature feature, IntPredicate hasRows) {
    boolean supplied = false;
    boolean absent = false;
    for (int holder = 0; holder < feature.holders().size(); holder++) {
      boolean present = hasRows.test(holder);
      supplied |= present && holder < feature.supplierCount();
      absent |= !present && feature.holders().get(holder).required();
    }
    return supplied
        ? absent
        : feature.paradigm() == Paradigm.ACTIVE && feature.coherence() == Coherence.STRONG;
  }

  /** The winner is the first supplier that has a value. */
  private static Verdict supplied(
      Feature feature, List<Holding> holdings, int winner, long rowsWithValue) {
    Value reference = requireNonNull(holdings.get(winner).values().least());
    int firstToDispute = winner;
    while (firstToDispute < holdings.size() && !holdings.get(firstToDispute).disputes(reference)) {
      firstToDispute++;
    }
    boolean disputed = firstToDispute < holdings.size();
    // The holders before this one must agree among themselves for there to be a value to expect.
    int deciders =
        feature.onConflict() == OnConflict.PRIORITY ? winner + 1 : feature.supplierCount();
    IntFunction<Ruling> ruling;
    if (firstToDispute < deciders) {
      ruling = holder -> holder < deciders ? new Ruling.Conflict() : new Ruling.Quiet();
    } else {
      ruling =
          holder ->
              feature.holders().get(holder).required() && holdings.get(holder).rowsWithValue() == 0
                  ? new Ruling.Absent(reference)
                  : new Ruling.Expect(reference);
    }
    return new Verdict(
        disputed ? Status.DISPUTED : Status.AGREED,
        disputed ? null : reference,
        feature.paradigm() == Paradigm.ACTIVE || rowsWithValue >= 2,
        disputed,
        rulings(feature, ruling));
  }

  private static List<Ruling> rulings(Feature feature, IntFunction<Ruling> ofHolder) {
    List<Ruling> rulings = new ArrayList<>(feature.holders().size());
    for (int holder = 0; holder < feature.holders().size(); holder++) {
      rulings.add(ofHolder.apply(holder));
    }
    return rulings;
  }

  Ruling on(int holder) {
    return rulings.get(holder);
  }
}
