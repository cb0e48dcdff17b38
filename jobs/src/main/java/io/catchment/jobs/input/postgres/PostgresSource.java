package io.catchment.jobs.input.postgres;

import static java.util.stream.Collectors.joining;

import io.catchment.jobs.input.Arrival;
import io.catchment.jobs.input.Halt;
import io.catchment.schemas.pipeline.Mistake;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.base.source.assigner.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfigFactory;
import org.apache.flink.cdc.connectors.postgres.source.enumerator.PostgresSourceEnumerator;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffsetFactory;
import org.apache.flink.cdc.connectors.postgres.source.reader.PostgresSourceReader;

/** Flink CDC's incremental source, with this package's enumerator and reader. */
final class PostgresSource extends PostgresIncrementalSource<Arrival> {
  private static final long serialVersionUID = 1L;
  private static final int FEW_TABLES = 10;
  private static final int SMALL_BYTES = 4 << 20;

  private final Selection selection;

  PostgresSource(Selection selection) {
    this(selection, Settings.cdc(selection.server()));
  }

  private PostgresSource(Selection selection, PostgresSourceConfigFactory settings) {
    super(settings, null, new PostgresOffsetFactory(), new Dialect(settings.create(0)));
    this.selection = selection;
  }

  @Override
  public PostgresSourceEnumerator createEnumerator(
      SplitEnumeratorContext<SourceSplitBase> context) {
    List<Followed> snapshots;
    try (Session session = Session.open(selection.server())) {
      new Slot(selection, session).checkFree();
      // This also makes the publication, which the server looks up as of each change in the slot.
      snapshots = splits(new Watch(selection, session).look().readable().values(), session);
    } catch (Mistake e) {
      throw new Halt(String.valueOf(e.getMessage()));
    } catch (SQLException down) {
      return enumerator(context, List.of(Followed.TOO_EARLY), () -> {});
    }
    return enumerator(
        context, snapshots.isEmpty() ? List.of(Followed.NOTHING) : snapshots, this::makeSlot);
  }

  /**
   * A split can be resumed at any chunk, but takes a sixth of a second to begin. So of many tables,
   * the small ones are left to a {@link Resync}, as bags are.
   */
  private static List<Followed> splits(Collection<Capture> parts, Session session)
      throws SQLException {
    List<Capture> keyed = parts.stream().filter(Capture::hasKey).toList();
    if (keyed.size() <= FEW_TABLES) {
      return keyed.stream().map(Followed::of).toList();
    }
    Set<Long> large =
        Set.copyOf(
            session.list(
                "SELECT oid FROM unnest(?::oid[]) oid WHERE pg_relation_size(oid) > " + SMALL_BYTES,
                row -> row.getLong(1),
                keyed.stream().map(p -> Long.toString(p.oid())).collect(joining(",", "{", "}"))));
    return keyed.stream().filter(part -> large.contains(part.oid())).map(Followed::of).toList();
  }

  private PostgresEnumerator enumerator(
      SplitEnumeratorContext<SourceSplitBase> context, List<Followed> splits, Runnable first) {
    return new PostgresEnumerator(context, config(), PostgresEnumerator.stateBefore(splits), first);
  }

  @Override
  public PostgresSourceEnumerator restoreEnumerator(
      SplitEnumeratorContext<SourceSplitBase> context, PendingSplitsState state) {
    return new PostgresEnumerator(context, config(), (HybridPendingSplitsState) state, () -> {});
  }

  @Override
  public PostgresSourceReader createReader(SourceReaderContext context) {
    var dialect = new Dialect(config());
    return new PostgresReader(
        () -> new PostgresFetcher(selection, dialect),
        context,
        config(),
        sourceSplitSerializer,
        dialect);
  }

  @Override
  public TypeInformation<Arrival> getProducedType() {
    return TypeInformation.of(Arrival.class);
  }

  private void makeSlot() {
    try (Session session = Session.open(selection.server())) {
      new Slot(selection, session).recreate();
    } catch (SQLException e) {
      throw new IllegalStateException(selection.place().say(String.valueOf(e.getMessage())), e);
    }
  }

  private PostgresSourceConfig config() {
    return (PostgresSourceConfig) configFactory.create(0);
  }
}
