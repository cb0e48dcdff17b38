package io.catchment.state.akdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.catchment.schemas.pipeline.Feature.Coherence;
import io.catchment.schemas.pipeline.Feature.OnConflict;
import io.catchment.schemas.pipeline.Feature.Paradigm;
import io.catchment.schemas.pipeline.Feature.Role;
import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.Fact.Copy;
import io.catchment.state.akdb.Settings.Compare;
import io.catchment.state.akdb.Settings.Party;
import io.catchment.state.batch.BufferLimit;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The stored form and its limits. {@link AkdbPropertyTest} checks the messages. */
class AgreedEntityTest {
  private static final Party SUPPLIER = new Party("supplier", Role.SUPPLIER, 0, false, 0);
  private static final Party USER = new Party("user", Role.USER, 0, false, 0);
  private static final Row ENTITY = Row.of("e");

  /** Row 0 of each holder has 7. A stored format: these bytes must never change. */
  private static final Row FORMAT_3 =
      new Row(
          HexFormat.of()
              .parseHex(
                  "0200"
                      + "080237040302bc00"
                      + "02001107736f75726365076f726967696e0230"
                      + "02011107736f75726365076f726967696e0230"));

  private final Rig rig =
      new Rig(
          new Settings(
              Coherence.STRONG,
              Paradigm.ACTIVE,
              OnConflict.REPORT,
              Compare.NONE,
              0,
              false,
              List.of(SUPPLIER, USER)),
          BufferLimit.DEFAULT_BYTES);

  @Test
  void isWrittenInFormat3() {
    epoch(SUPPLIER, 0, 7, 1);
    epoch(USER, 0, 7, 1);

    assertThat(rig.store.get(ENTITY)).isEqualTo(FORMAT_3);
  }

  @Test
  void isReadFromFormat3() {
    rig.store.put(ENTITY, FORMAT_3);

    rig.change(new Copy(SUPPLIER, "0", "e", 7), -1);
    epoch(SUPPLIER, 0, 8, 1);

    assertThat(rig.messages)
        .extracting(m -> m.getHolder() + m.getKey() + " " + m.getFound() + " " + m.getExpected())
        .containsExactly("user{id=0} 7 8");
  }

  @Test
  void givesWayToShelvesForAsLongAsItsRowsAreTooMany() {
    for (int id = 0; id < AgreedEntity.MOST_ROWS; id++) {
      epoch(SUPPLIER, id, 7, 1);
    }
    Row full = rig.store.get(ENTITY);
    assertThat(AgreedEntity.decode(full)).isNotNull();

    epoch(USER, 0, 7, 1);
    assertThat(AgreedEntity.decode(rig.store.get(ENTITY))).isNull();

    epoch(USER, 0, 7, -1);
    assertThat(AgreedEntity.decode(rig.store.get(ENTITY))).isNotNull();
    assertThat(rig.store.get(ENTITY).size()).isEqualTo(full.size());
  }

  @Test
  void stopsAtARowThatItAlreadyHas() {
    epoch(SUPPLIER, 0, 7, 1);

    assertThatIllegalStateException().isThrownBy(() -> epoch(SUPPLIER, 0, 7, 1));
  }

  @Test
  void stopsAtTheRetractionOfAValueThatWasNotHeld() {
    epoch(SUPPLIER, 0, 7, 1);

    assertThatIllegalStateException().isThrownBy(() -> epoch(SUPPLIER, 0, 8, -1));
  }

  private void epoch(Party holder, int id, int value, long weight) {
    rig.change(new Copy(holder, Integer.toString(id), "e", value), weight);
    rig.endEpoch(0, true);
  }
}
