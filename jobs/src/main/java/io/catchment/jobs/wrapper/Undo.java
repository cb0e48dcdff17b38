package io.catchment.jobs.wrapper;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catchment.jobs.json.Json;
import io.catchment.schemas.types.BadValue;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Takes repairs back, newest first, so that a row which was repaired twice gets its first value.
 * Each is a transaction of its own, and changes only a row that is still as the repair left it.
 */
public final class Undo {
  /**
   * The repairs that meet all of these conditions.
   *
   * @param numbers as in the audit trail; none for any
   * @param column as {@code table.column}
   * @param until the first moment that is left out
   */
  public record Criteria(
      Set<Long> numbers,
      @Nullable String column,
      @Nullable Instant since,
      @Nullable Instant until) {}

  private final Site site;
  private final Repository repository;
  private final Addressee addressee;
  private final String actor;

  Undo(Site site, Repository repository, Addressee addressee, String actor) {
    this.site = site;
    this.repository = repository;
    this.addressee = addressee;
    this.actor = actor;
  }

  /** Gives a line for each repair: its number, column and message, and what became of it. */
  List<JsonNode> run(Criteria criteria) {
    List<JsonNode> lines = new ArrayList<>();
    for (Audit.Made made : chosen(criteria)) {
      ObjectNode line = Json.MAPPER.createObjectNode();
      line.put("number", made.number()).put("target", made.target());
      Optional<String> obstacle;
      try {
        obstacle = repository.write(records -> takeBack(records, made, line));
      } catch (Refusal e) {
        obstacle = Optional.of(e.reason());
      } catch (BadValue e) {
        obstacle = Optional.of("the key or the earlier value " + e.reason() + ".");
      }
      lines.add(line.put("undone", obstacle.isEmpty()).put("detail", obstacle.orElse(null)));
    }
    return lines;
  }

  private List<Audit.Made> chosen(Criteria criteria) {
    List<Clause> conditions = new ArrayList<>();
    criteria.numbers().stream()
        .map(number -> Clause.of("number = ?", number))
        .reduce((a, b) -> a.join("OR", b))
        .ifPresent(conditions::add);
    if (criteria.column() != null) {
      conditions.add(Clause.of("target = ?", criteria.column()));
    }
    if (criteria.since() != null) {
      conditions.add(Clause.of("happened >= ?", Records.stamp(criteria.since())));
    }
    if (criteria.until() != null) {
      conditions.add(Clause.of("happened < ?", Records.stamp(criteria.until())));
    }
    List<Audit.Made> found =
        repository.read(records -> records.audit().repairs(Clause.all(conditions)));
    Set<Long> unknown = new TreeSet<>(criteria.numbers());
    found.forEach(made -> unknown.remove(made.number()));
    if (!unknown.isEmpty()) {
      throw Refusal.notFound(
          "there is no such repair with the number %d. The numbers are in: catchment repair log"
              .formatted(unknown.iterator().next()));
    }
    return found;
  }

  /** Gives the reason why it has not, if so. */
  private Optional<String> takeBack(Records records, Audit.Made made, ObjectNode line)
      throws SQLException {
    Inbox.Entry entry = records.inbox().find(made.message()).orElse(null);
    if (entry == null) {
      return Optional.of("its message has been deleted from catchment_messages.");
    }
    line.setAll(entry.message().toJson().retain("key", "found", "expected"));
    if (entry.action() == Action.UNDONE) {
      return Optional.of("it was undone before.");
    }
    Repair repair = new Repair(records.session(), site, addressee, entry.message());
    Optional<String> difference = repair.difference(true);
    if (difference.isEmpty()) {
      repair.revert(made.replaced());
      records.inbox().act(entry, Action.UNDONE, Repairer.UNDONE, entry.actedEpoch());
      String detail = "repair " + made.number();
      records
          .audit()
          .add(actor, Records.word(Action.UNDONE), made.target(), entry.number(), detail);
    }
    return difference;
  }
}
