package io.catchment.jobs.console;

import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.databind.JsonNode;
import io.catchment.jobs.output.HiddenCharacters;
import io.catchment.schemas.pipeline.Feature;
import io.catchment.schemas.plan.FeaturePlan;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A feature's open messages, whom they are for, and its entities. */
final class FeaturePages {
  private static final int MOST_BARS = 5;

  /**
   * @param addressees how many have an open message
   * @param largest the backlogs of those that have most
   */
  record Summary(
      String name,
      List<String> suppliers,
      List<String> users,
      boolean publishesEntities,
      int open,
      int addressees,
      List<Messages.Backlog> largest) {}

  private FeaturePages() {}

  /** All, or those to the addressee that {@code holder} and {@code source} name. */
  static Page messages(Digest digest, Query query) {
    Feature feature = feature(digest, query);
    String holder = query.optional("holder");
    Predicate<JsonNode> chosen =
        holder == null
            ? message -> true
            : message ->
                Messages.Addressee.of(message)
                    .equals(new Messages.Addressee(holder, query.optional("source")));
    return new Page(summary(digest, feature), oldestFirst(digest, feature, chosen));
  }

  static Page sources(Digest digest, Query query) {
    Feature feature = feature(digest, query);
    Messages messages = digest.messages(feature.name());
    List<Field<Messages.Backlog>> fields =
        List.of(
            Field.words("source", backlog -> backlog.to().source()),
            Field.words("holder", backlog -> backlog.to().holder()),
            Field.count("open", Messages.Backlog::open),
            Field.time("oldest", backlog -> messages.opened(backlog.since())));
    return new Page(
        summary(digest, feature),
        new Listing<>(
            feature.name() + "-sources", fields, messages.backlogs(), Messages.LARGEST_FIRST));
  }

  /** The incoherent ones come first. */
  static Page entities(Digest digest, Query query) {
    Feature feature = feature(digest, query);
    Field<JsonNode> name = Field.of("entity");
    Field<JsonNode> incoherent =
        Field.flag("incoherent", entity -> entity.path("incoherent").asBoolean());
    Field<JsonNode> rows = Field.count("row_count", entity -> entity.path("row_count").asLong());
    return new Page(
        summary(digest, feature),
        new Listing<>(
            feature.name() + "-entities",
            List.of(name, Field.of("status"), incoherent, Field.of("value"), rows),
            digest.entities(feature.name()).list(),
            incoherent.order().reversed().thenComparing(name.order())));
  }

  static Feature feature(Digest digest, Query query) {
    return query.choice("feature", digest.plan().features(), FeaturePlan::name).feature();
  }

  static Listing<JsonNode> oldestFirst(Digest digest, Feature feature, Predicate<JsonNode> chosen) {
    Messages messages = digest.messages(feature.name());
    Field<JsonNode> opened =
        Field.time("opened", message -> messages.opened(Messages.since(message)));
    Field<JsonNode> note =
        Field.words(HiddenCharacters.NOTE, message -> HiddenCharacters.note(message).orElse(null));
    List<Field<JsonNode>> fields =
        Stream.of(
                "entity",
                "source",
                "holder",
                "origin",
                "key",
                "kind",
                "found",
                "expected",
                "column")
            .map(Field::of)
            .toList();
    Comparator<JsonNode> order =
        fields.stream()
            .map(Field::order)
            .reduce(comparingLong(Messages::since), Comparator::thenComparing);
    return new Listing<>(
        feature.name() + "-messages",
        Stream.concat(fields.stream(), Stream.of(opened, note)).toList(),
        messages.open().stream().filter(chosen).toList(),
        order);
  }

  private static Summary summary(Digest digest, Feature feature) {
    Messages messages = digest.messages(feature.name());
    List<Messages.Backlog> backlogs = messages.backlogs();
    return new Summary(
        feature.name(),
        holders(feature, Feature.Role.SUPPLIER),
        holders(feature, Feature.Role.USER),
        feature.publishEntities(),
        messages.open().size(),
        backlogs.size(),
        Listing.first(MOST_BARS, backlogs, Messages.LARGEST_FIRST));
  }

  private static List<String> holders(Feature feature, Feature.Role role) {
    return feature.holders().stream()
        .filter(holder -> holder.role() == role)
        .map(Feature.Holder::name)
        .toList();
  }
}
