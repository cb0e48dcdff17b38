package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;

/**
 * Whom, within an entity, a message goes to. Stored as the holder and then the address's fields.
 *
 * @param address a row's source, origin and key; empty for a holder that has no row
 */
record Identity(int holder, Row address) {
  static Identity ofHolder(int holder) {
    return new Identity(holder, Row.EMPTY);
  }

  static Identity decode(Row stored) {
    RowReader reader = stored.reader();
    return new Identity(reader.smallInteger(), reader.rest());
  }

  Row encode() {
    return Row.of(holder).concat(address);
  }
}
