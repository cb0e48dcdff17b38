package io.catchment.state.akdb;

import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.state.batch.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One epoch's work on one entity: applies its changes, tests it before and after, and visits the
 * rows that changed and those whose message did. No other row is read.
 */
final class Review {
  private final Feature feature;
  private final Tuple tuple;
  private final Mailbox mailbox;
  private final long now;

  /** The acceptances that this epoch has added or taken away. */
  private final Set<Row> flipped = new HashSet<>();

  Review(Feature feature, Tuple tuple, Mailbox mailbox, long now) {
    this.feature = feature;
    this.tuple = tuple;
    this.mailbox = mailbox;
    this.now = now;
  }

  /** The changes are those that {@link HolderRows} and {@link DecisionRows} give, netted. */
  void apply(List<Change> changes) {
    Verdict before = Verdict.of(feature, tuple);
    List<RowChange> rows = new ArrayList<>();
    for (Change change : changes) {
      if (change.side() != DecisionRows.side(feature)) {
        rows.add(RowChange.of(change, feature));
      } else if (tuple.countAcceptance(change.row(), change.weight())) {
        flipped.add(change.row());
      }
    }
    // A row that only gets another name leaves before it comes back.
    rows.sort(Comparator.comparingLong(RowChange::sign));
    rows.forEach(
        row ->
            tuple
                .holding(row.holder())
                .change(row.value(), row.address(), row.knownAs(), row.sign()));
    Verdict after = Verdict.of(feature, tuple);
    reviewRows(rows, after);
    flipped.forEach(acceptance -> reviewAcceptance(acceptance, before, after));
    for (int holder = 0; holder < feature.holders().size(); holder++) {
      reviewBlanks(holder, before.on(holder), after.on(holder));
      reviewValues(holder, before.on(holder), after.on(holder));
    }
    tuple.save();
  }

  private void reviewRows(List<RowChange> rows, Verdict verdict) {
    Set<Identity> present = new HashSet<>();
    for (RowChange row : rows) {
      if (row.sign() > 0) {
        present.add(row.identity());
        Standing standing = standing(row.holder(), row.value(), verdict.on(row.holder()));
        mailbox.hold(row.identity(), standing, now);
      }
    }
    for (RowChange row : rows) {
      if (!present.contains(row.identity())) {
        mailbox.hold(row.identity(), new Standing.Removed(), now);
      }
    }
  }

  private void reviewAcceptance(Row acceptance, Verdict before, Verdict after) {
    RowReader reader = acceptance.reader();
    int holder = reader.smallInteger();
    Value value = tuple.holding(holder).values().find(reader.text());
    if (value != null) {
      reviewValue(holder, value, before.on(holder), after.on(holder));
    }
  }

  private void reviewBlanks(int holder, Ruling before, Ruling after) {
    if (before.toBlank() != null || after.toBlank() != null) {
      Standing toHolder =
          tuple.holding(holder).rows() == 0
              ? standing(holder, null, after)
              : new Standing.Clear(null);
      mailbox.hold(Identity.ofHolder(holder), toHolder, now);
    }
    if (!Objects.equals(before.toBlank(), after.toBlank())) {
      reviewGroup(holder, null, after);
    }
  }

  private void reviewValues(int holder, Ruling before, Ruling after) {
    if (before.equals(after)) {
      return;
    }
    ValueTree values = tuple.holding(holder).values();
    before.visitAddressed(
        values,
        value -> {
          reviewValue(holder, value, before, after);
          return true;
        });
    after.visitAddressed(
        values,
        value -> {
          if (before.toValue(value, tuple.comparison()) == null) {
            reviewValue(holder, value, before, after);
          }
          return true;
        });
  }

  private void reviewValue(int holder, Value value, Ruling before, Ruling after) {
    Message old = before.toValue(value, tuple.comparison());
    // The tuple has the acceptances as they are now, so one that has flipped was the opposite.
    boolean stood =
        old != null && tuple.accepts(holder, old) == flipped.contains(old.acceptance(holder));
    if (!Objects.equals(stood ? old : null, message(holder, value, after))) {
      reviewGroup(holder, value, after);
    }
  }

  private void reviewGroup(int holder, @Nullable Value value, Ruling ruling) {
    Standing standing = standing(holder, value, ruling);
    tuple
        .holding(holder)
        .visitAddresses(
            value,
            address -> {
              mailbox.hold(new Identity(holder, address), standing, now);
              return true;
            });
  }

  private Standing standing(int holder, @Nullable Value value, Ruling ruling) {
    Message message = value == null ? ruling.toBlank() : message(holder, value, ruling);
    return message == null
        ? new Standing.Clear(value == null ? null : value.text())
        : new Standing.Faulted(message);
  }

  private @Nullable Message message(int holder, Value value, Ruling ruling) {
    Message message = ruling.toValue(value, tuple.comparison());
    return message == null || tuple.accepts(holder, message) ? null : message;
  }
}
