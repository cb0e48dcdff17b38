package io.catchment.state.akdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.avro.EntityRecord;
import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.state.akdb.Fact.Acceptance;
import io.catchment.state.akdb.Fact.Copy;
import io.catchment.state.akdb.Settings.Compare;
import io.catchment.state.akdb.Settings.Party;
import io.catchment.state.batch.BufferLimit;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** What a change to an entity with 100,000 rows costs, in bytes of state read and written. */
class LargeEntityTest {
  private static final int ROWS = 100_000;

  /** Visiting each row would take several bytes for each. */
  private static final long FEW_BYTES = ROWS / 2;

  private static final Party FIRST = new Party("first", Role.SUPPLIER, 0, false, 0);
  private static final Party SECOND = new Party("second", Role.SUPPLIER, 0, false, 0);
  private static final Party USER = new Party("user", Role.USER, 0, true, 0);

  private Rig rig;
  private long budget = FEW_BYTES;

  @Test
  void equalValues() {
    load(Compare.NONE, 0, false, 7, i -> copy(USER, i, 7));

    assertCheap(copy(USER, 5, 7), copy(USER, 5, 8), 1);
    assertCheap(null, copy(SECOND, 0, 7), 0);
    assertCheap(copy(FIRST, 0, 7), null, 0);
    assertCheap(null, copy(FIRST, 0, 9), 3);
  }

  @Test
  void equalValuesWhoseMismatchIsAccepted() {
    load(Compare.NONE, 0, false, 7, i -> copy(USER, i, 7));
    var gap = new Acceptance("user", "e", "7", "8");

    assertCheap(null, gap, 0);
    assertCheap(copy(FIRST, 0, 7), copy(FIRST, 0, 8), 0);
    rig.change(gap, -1);
    assertCheap(copy(FIRST, 0, 8), copy(FIRST, 0, 7), 0);
  }

  @Test
  void distinctValuesThatAllMismatch() {
    load(Compare.NONE, 0, false, -1, i -> copy(USER, i, i));
    assertThat(rig.messages).hasSize(ROWS);

    assertCheap(copy(USER, 5, 5), copy(USER, 5, -1), 1);
    assertCheap(null, new Acceptance("user", "e", "77", "-1"), 1);
    assertCheap(null, copy(SECOND, 0, -1), 0);
    assertCheap(copy(FIRST, 0, -1), null, 0);
  }

  @Test
  void distinctValuesWithinTolerance() {
    load(Compare.NONE, ROWS / 2, false, ROWS / 2, i -> copy(USER, i, i));

    assertCheap(copy(FIRST, 0, ROWS / 2), copy(FIRST, 0, ROWS / 2 + 3), 3);
    assertCheap(copy(FIRST, 0, ROWS / 2 + 3), copy(FIRST, 0, ROWS / 2 - 3), 5);
  }

  @Test
  void distinctValuesOfWhichSomeAreNearAndTheOthersCompareEqual() {
    load(Compare.PARITY, ROWS / 2, false, 0, i -> copy(USER, i, i < ROWS / 2 ? i : 2 * i));

    assertCheap(copy(FIRST, 0, 0), copy(FIRST, 0, 2), 0);
    assertCheap(null, copy(USER, -1, ROWS + 1), 1);
  }

  @Test
  void distinctValuesOfASupplierThatLosesItsLeast() {
    load(Compare.PARITY, 0, false, 0, i -> copy(FIRST, i + 1, 2 * i + 2));

    assertCheap(copy(FIRST, 0, 0), null, 1);
  }

  @Test
  void distinctValuesInConflict() {
    load(Compare.NONE, 0, false, -1, i -> copy(SECOND, i, i));

    assertCheap(copy(FIRST, 0, -1), null, 1);
    assertCheap(copy(SECOND, 0, 0), copy(SECOND, 0, -5), 1);
  }

  @Test
  void aPublishedTupleListsOnlySomeRows() {
    load(Compare.NONE, ROWS, true, 0, i -> copy(USER, i, i));
    budget = 2 * FEW_BYTES;

    assertCheap(copy(USER, 5, 5), null, 0);

    EntityRecord record = rig.entities.get(0);
    assertThat(record.getRowCount()).isEqualTo(ROWS);
    assertThat(record.getRows()).hasSize(EntityReport.MOST_ROWS);
  }

  @Test
  void aPublishedTupleOfWideRowsStaysSmall() {
    rig = rig(Compare.NONE, 0, true);
    for (int i = 0; i < 500; i++) {
      rig.change(new Copy(FIRST, i + "x".repeat(5000), "e", 1), 1);
    }
    rig.endEpoch(0, true);

    assertThat(rig.entities.get(0).getRowCount()).isEqualTo(500);
    assertThat(rig.entities.get(0).toString()).hasSizeBetween(100_000, 140_000);
  }

  private static Copy copy(Party holder, int id, int value) {
    return new Copy(holder, Integer.toString(id), "e", value);
  }

  private static Rig rig(Compare compare, int tolerance, boolean publish) {
    return new Rig(
        new Settings(
            Coherence.STRONG,
            Paradigm.ACTIVE,
            OnConflict.REPORT,
            compare,
            tolerance,
            publish,
            List.of(FIRST, SECOND, USER)),
        BufferLimit.DEFAULT_BYTES);
  }

  private void load(
      Compare compare, int tolerance, boolean publish, int supplied, IntFunction<Copy> rows) {
    rig = rig(compare, tolerance, publish);
    rig.change(copy(FIRST, 0, supplied), 1);
    for (int i = 0; i < ROWS; i++) {
      rig.change(rows.apply(i), 1);
    }
    rig.endEpoch(0, true);
  }

  private void assertCheap(Fact before, Fact after, int messages) {
    Runnable epoch =
        () -> {
          if (before != null) {
            rig.change(before, -1);
          }
          if (after != null) {
            rig.change(after, 1);
          }
          rig.endEpoch(0, true);
        };
    long traffic =
        rig.store.trafficOf(() -> assertThat(rig.linkStore.trafficOf(epoch)).isLessThan(budget));

    assertThat(traffic).as("%s to %s", before, after).isLessThan(budget);
    assertThat(rig.messages).hasSize(messages);
  }
}
