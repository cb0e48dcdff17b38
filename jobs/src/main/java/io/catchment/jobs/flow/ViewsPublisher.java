package io.catchment.jobs.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catchment.jobs.intake.Rejection;
import io.catchment.jobs.json.Json;
import io.catchment.jobs.output.Publication;
import io.catchment.jobs.output.StreamEncoder;
import io.catchment.schemas.plan.Plan;
import io.catchment.schemas.plan.ViewPlan;
import io.catchment.schemas.rows.Fields;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.schemas.types.Column;
import io.catchment.state.batch.Change;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Publishes the net change of each row of each view. A delta's side is its view. Where the user has
 * declared a view's key, holds the number of rows under each key, and reports each that gains a row
 * while it has another.
 */
final class ViewsPublisher extends Publisher.OfDeltas {
  private static final long serialVersionUID = 1L;
  private static final Row KEYS = Row.of("keys");

  private transient List<Layout> layouts;

  ViewsPublisher(Plan plan) {
    super(plan);
  }

  @Override
  public void open() {
    super.open();
    layouts = plan.views().stream().map(Layout::new).toList();
  }

  @Override
  boolean readsStore() {
    return false;
  }

  @Override
  void apply(Row key, List<Change> changes, long epoch) {
    // What goes under a key must go before anything comes under it.
    List<Change> ordered =
        changes.size() == 1
            ? changes
            : changes.stream()
                .sorted(Comparator.comparingInt(Change::side).thenComparingLong(Change::weight))
                .toList();
    long more = 0;
    for (int i = 0; i < ordered.size(); i++) {
      Change change = ordered.get(i);
      Layout layout = layouts.get(change.side());
      publish(layout.encode(epoch, key, change));
      more += change.weight();
      if (i + 1 == ordered.size() || ordered.get(i + 1).side() != change.side()) {
        checkUnique(layout.view, key, more);
        more = 0;
      }
    }
  }

  private void checkUnique(ViewPlan view, Row key, long more) {
    if (view.view().key().isEmpty() || more == 0) {
      return;
    }
    long rows = store.shelf(key, KEYS).count(Row.of(view.name()), more);
    if (more > 0 && rows > 1) {
      List<Column> columns = view.keyColumns();
      String shown = new String(new Json().write(json -> Json.writeRow(json, columns, key)), UTF_8);
      String reason =
          "view \"%s\": its key is not unique: %d rows have %s. All are published. Add columns to its \"key\", or remove that."
              .formatted(view.name(), rows, Rejection.cut(shown, 1000));
      reject(
          new Rejection(null, null, reason, shown, null, key.reader().texts(columns), view.name())
              .encode(),
          1);
    }
  }

  /** Puts a view's fields back in their order; see {@link ResultOperator}. */
  private final class Layout {
    final ViewPlan view;
    private final StreamEncoder encoder;
    private final List<Integer> places;
    private final Fields fields;
    private final RowWriter writer = new RowWriter();

    Layout(ViewPlan view) {
      List<Integer> order = ResultOperator.order(view);
      this.view = view;
      this.encoder = encoder(view.stream());
      this.places = IntStream.range(0, order.size()).mapToObj(order::indexOf).toList();
      this.fields = new Fields(order.size());
    }

    Publication encode(long epoch, Row key, Change change) {
      if (view.key().isEmpty()) {
        return encoder.delta(epoch, key, key, change.row(), change.weight());
      }
      fields.of(key.concat(change.row()));
      int width = view.columns().size();
      Row row = fields.copy(places.subList(0, width), writer).build();
      return encoder.delta(
          epoch,
          key,
          row,
          fields.copy(places.subList(width, places.size()), writer).build(),
          change.weight());
    }
  }
}
