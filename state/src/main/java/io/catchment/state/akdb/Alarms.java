package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;

/** Stored reminders to call {@link Akdb#send} once a held message is due. */
public interface Alarms {
  void set(Row entity, Row identity, long epochMillis);

  void cancel(Row entity, Row identity, long epochMillis);
}
