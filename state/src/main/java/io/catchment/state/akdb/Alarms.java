package io.catchment.state.akdb;

import io.catchment.schemas.rows.Row;

/** A stored set of reminders to call {@link Akdb#ring} once a held record is due. */
public interface Alarms {
  void set(Row entity, Row subject, long epochMillis);

  void cancel(Row entity, Row subject, long epochMillis);
}
