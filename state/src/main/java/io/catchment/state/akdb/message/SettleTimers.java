package io.catchment.state.akdb.message;

import io.catchment.schemas.rows.Row;
import io.catchment.state.akdb.Akdb;

/** A stored set of reminders to call {@link Akdb#ring} once a held record is due. */
public interface SettleTimers {
  void set(Row entity, Row subject, long epochMillis);

  void cancel(Row entity, Row subject, long epochMillis);
}
