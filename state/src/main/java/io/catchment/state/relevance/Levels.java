package io.catchment.state.relevance;

import static java.util.Objects.requireNonNullElse;

import io.catchment.avro.RelevanceRecord;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Delta;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.batch.NetChange;
import io.catchment.state.store.PackedStateMaps;
import io.catchment.state.store.StateMap;
import io.catchment.state.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reports a source's level via a mention: 0 while it has derivations, and else its distance. Holds
 * both, by source, for each mention.
 */
public final class Levels {
  /** A mention of a view. */
  public record Via(ViewPlan view, ViewPlan.Mention mention) {}

  private static final Row OF_DERIVATIONS = Row.of(false);
  private static final Row OF_DISTANCE = Row.of(true);

  private final Store store;
  private final List<Via> vias;

  public Levels(Store store, List<Via> vias) {
    this.store = store;
    this.vias = vias;
  }

  /** All mentions of all views. A delta names one by its place in this list. */
  public static List<Via> vias(List<ViewPlan> views) {
    return views.stream()
        .flatMap(view -> view.mentions().stream().map(mention -> new Via(view, mention)))
        .toList();
  }

  public static Delta derivations(String source, int via, long more) {
    return new Delta(via, Row.of(source), OF_DERIVATIONS, more);
  }

  /** Distances are sent as differences, so that the order of their arrival cannot matter. */
  public static Delta distance(Row source, int via, int more) {
    return new Delta(via, source, OF_DISTANCE, more);
  }

  /** Applies an epoch's deltas to one source, and gives the records that change. */
  public List<RelevanceRecord> apply(Row source, List<NetChange> changes, long epoch) {
    Map<Integer, long[]> more = new TreeMap<>();
    changes.forEach(
        change ->
            more.computeIfAbsent(change.side(), via -> new long[2])[
                    change.row().reader().smallInteger()] +=
                change.weight());
    PackedStateMaps stateMaps = new PackedStateMaps(store, source);
    StateMap entries = stateMaps.stateMap(Row.EMPTY);
    List<RelevanceRecord> records = new ArrayList<>();
    more.forEach(
        (index, differences) -> {
          Via via = vias.get(index);
          Row name = Row.of(via.view().name(), via.mention().alias());
          RowReader stored = requireNonNullElse(entries.get(name), Row.of(0, 0)).reader();
          long hadDerivations = stored.integer();
          long hadDistance = stored.integer();
          long derivations = Math.addExact(hadDerivations, differences[0]);
          long distance = hadDistance + differences[1];
          if (derivations < 0 || distance < 1) {
            throw new IllegalStateException(
                "source %s has %d derivations and distance %d via %s of %s"
                    .formatted(
                        source.reader().text(),
                        derivations,
                        distance,
                        via.mention().alias(),
                        via.view().name()));
          }
          entries.put(name, Row.of(derivations, distance));
          int level = level(via, derivations, distance);
          if (hadDistance == 0
              || differences[0] != 0
              || level != level(via, hadDerivations, hadDistance)) {
            records.add(
                new RelevanceRecord(
                    epoch,
                    via.view().name(),
                    via.mention().alias(),
                    source.reader().text(),
                    level,
                    via.view().isExact(via.mention().context(), level),
                    derivations));
          }
        });
    stateMaps.save();
    return records;
  }

  private static int level(Via via, long derivations, long distance) {
    return derivations > 0
        ? 0
        : (int) Math.min(distance, via.view().highestLevel(via.mention().context()));
  }
}
