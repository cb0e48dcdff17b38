package io.catchment.jobs.input.postgres;

import io.catchment.jobs.input.postgres.Progress.Page;
import io.catchment.jobs.input.postgres.Progress.Position;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;

/**
 * The snapshot of one table, in pages along a unique index. Each page is a short transaction of its
 * own, so that the scan holds back no vacuum and can resume after any page.
 */
final class TableScan implements Reading {
  private static final int PAGE_ROWS = 8192;

  private final Session session;
  private final Change.Stamp stamp;
  private final Optional<Capture> table;
  private final long slotStart;
  private List<String> lastKey;
  private int rowsInPage;
  private boolean finished;

  TableScan(Selection selection, Session session, SnapshotSplit split) throws SQLException {
    this.session = session;
    stamp = Change.Stamp.snapshot(selection.server().database());
    var slot = new Slot(selection, session);
    Object[] bound = split.getSplitStart();
    Page page = bound == null ? new Page(slot.confirmed(), List.of()) : Page.of(bound);
    slot.checkReaches(page.slotStart());
    slotStart = page.slotStart();
    lastKey = page.lastKey();
    var watch = new Watch(selection, session, List.of(Relation.of(split.getTableId())));
    table = watch.captures().stream().findFirst();
  }

  @Override
  public Optional<Batch> next() throws SQLException {
    var spool = new Spool(stamp.database());
    rowsInPage = 0;
    if (table.isPresent()) {
      readPage(table.get(), spool);
    }
    finished = rowsInPage < PAGE_ROWS;
    return Optional.of(
        new Batch(spool, finished ? new Position(slotStart, false) : new Page(slotStart, lastKey)));
  }

  private void readPage(Capture capture, Spool spool) throws SQLException {
    String rest = lastKey.isEmpty() ? "" : capture.where(">");
    session.begin();
    session.forEach(
        capture.select() + rest + capture.orderBy() + " LIMIT " + PAGE_ROWS,
        lastKey,
        selected -> {
          var row = capture.row(selected);
          new Change(capture, Change.Op.READ, null, row).addTo(spool, stamp);
          if (++rowsInPage == PAGE_ROWS) {
            lastKey = capture.placeOf(row);
          }
        });
    session.commit();
  }

  @Override
  public boolean isFinished() {
    return finished;
  }

  @Override
  public void close() {}
}
