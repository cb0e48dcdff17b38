package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.pipeline.Feature.Required;
import io.catchment.state.akdb.message.Acceptances;
import io.catchment.state.akdb.message.EntityMessages;
import io.catchment.state.akdb.message.MessageContent;
import io.catchment.state.akdb.message.MessageIdentity;
import io.catchment.state.akdb.message.MessageStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One epoch's work on one {@link Tuple}: applies its changes, tests it before and after, and visits
 * the rows that changed and those whose message did. No other row is read.
 */
final class TupleReview {
  private final EntityState entity;
  private final Tuple tuple;
  private final int column;
  private final EntityMessages mailbox;
  private final long now;

  TupleReview(EntityState entity, Tuple tuple, EntityMessages mailbox, long now) {
    this.entity = entity;
    this.tuple = tuple;
    this.column = tuple.column();
    this.mailbox = mailbox;
    this.now = now;
  }

  /** Takes the epoch's net changes, those that leave first. The acceptances are counted already. */
  void apply(List<RowChange> changes) {
    Verdict before = Verdict.of(entity.feature(), tuple);
    Map<MessageIdentity, @Nullable Value> present = new HashMap<>();
    Set<MessageIdentity> changed = new HashSet<>();
    for (RowChange row : changes) {
      if (column == Tuple.WHOLE || entity.layout().columnsOf(row.holder()).get(column)) {
        Value value = valueOf(row);
        tuple.holding(row.holder()).change(value, row.address(), row.knownAs(), row.sign());
        changed.add(row.identity(column));
        if (row.sign() > 0) {
          present.put(row.identity(column), value);
        }
      }
    }
    Verdict after = Verdict.of(entity.feature(), tuple);
    for (MessageIdentity row : changed) {
      if (present.containsKey(row)) {
        review(row, present.get(row), after.on(row.holder()));
      } else {
        mailbox.hold(row, new MessageStatus.Removed(), now);
      }
    }
    reviewAcceptances(before, after);
    for (int holder = 0; holder < tuple.holdings().size(); holder++) {
      reviewBlanks(holder, before.on(holder), after.on(holder), changed);
      reviewValues(holder, before.on(holder), after.on(holder));
    }
  }

  /**
   * Visits all that has a message, for when the rows have not changed and what is asked of them
   * has.
   */
  void all() {
    Verdict verdict = Verdict.of(entity.feature(), tuple);
    for (int holder = 0; holder < tuple.holdings().size(); holder++) {
      if (verdict.on(holder).toBlank() != null) {
        reviewAllBlanks(holder, verdict.on(holder));
      }
      reviewValues(holder, new HolderVerdict.Quiet(), verdict.on(holder));
    }
  }

  private @Nullable Value valueOf(RowChange row) {
    if (row.held() == null) {
      return null;
    }
    return column == Tuple.WHOLE
        ? entity.layout().whole(row.held())
        : entity.layout().value(row.held(), column);
  }

  private void reviewAcceptances(Verdict before, Verdict after) {
    for (Acceptances.Accepted flipped : entity.accepted().flipped()) {
      int holder = flipped.holder();
      Value value =
          flipped.column() == column ? tuple.holding(holder).values().find(flipped.found()) : null;
      if (value != null) {
        reviewValue(holder, value, before.on(holder), after.on(holder));
      }
    }
  }

  /** Blanks are the rows that have no value, and the holders and sources that have no row. */
  private void reviewBlanks(
      int holder, HolderVerdict before, HolderVerdict after, Set<MessageIdentity> changed) {
    if (before.toBlank() == null && after.toBlank() == null) {
      return;
    }
    Acceptances accepted = entity.accepted();
    if (!Objects.equals(
        accepted.filterAsBefore(holder, column, before.toBlank()),
        accepted.filter(holder, column, after.toBlank()))) {
      reviewAllBlanks(holder, after);
    } else if (isEach(holder)) {
      reviewSources(holder, after, changed);
    } else {
      review(MessageIdentity.ofHolder(holder), null, after);
    }
  }

  private void reviewAllBlanks(int holder, HolderVerdict ruling) {
    if (isEach(holder)) {
      entity
          .requiredSources(holder)
          .forEach(source -> review(MessageIdentity.ofSource(holder, source), null, ruling));
    } else {
      review(MessageIdentity.ofHolder(holder), null, ruling);
    }
    reviewGroup(holder, null, ruling);
  }

  private void reviewSources(int holder, HolderVerdict ruling, Set<MessageIdentity> changed) {
    boolean haveBlankRows = false;
    for (MessageIdentity row : changed) {
      if (row.holder() == holder) {
        String source = requireNonNull(row.source());
        review(MessageIdentity.ofSource(holder, source), null, ruling);
        haveBlankRows |= tuple.holding(holder).hasRows(source, false);
      }
    }
    if (haveBlankRows) {
      reviewGroup(holder, null, ruling);
    }
  }

  private void reviewValues(int holder, HolderVerdict before, HolderVerdict after) {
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

  private void reviewValue(int holder, Value value, HolderVerdict before, HolderVerdict after) {
    Acceptances accepted = entity.accepted();
    if (!Objects.equals(
        accepted.filterAsBefore(holder, column, before.toValue(value, tuple.comparison())),
        accepted.filter(holder, column, after.toValue(value, tuple.comparison())))) {
      reviewGroup(holder, value, after);
    }
  }

  private void reviewGroup(int holder, @Nullable Value value, HolderVerdict ruling) {
    tuple
        .holding(holder)
        .visitAddresses(
            value,
            address -> {
              review(new MessageIdentity(holder, address, column), value, ruling);
              return true;
            });
  }

  private void review(MessageIdentity identity, @Nullable Value value, HolderVerdict ruling) {
    MessageContent message =
        entity.accepted().filter(identity.holder(), column, entity.fault(identity, value, ruling));
    mailbox.hold(
        identity,
        message == null ? new MessageStatus.Clear(value) : new MessageStatus.Faulted(message),
        now);
  }

  private boolean isEach(int holder) {
    return entity.feature().holders().get(holder).required() == Required.EACH;
  }
}
