package io.catchment.jobs.input.postgres;

import io.debezium.relational.TableId;
import org.jspecify.annotations.Nullable;

/**
 * What a split of the first snapshot reads. Flink CDC keeps a split's table id for the life of the
 * state, so this is written into that.
 *
 * @param table as the first run found it, which names the part
 * @param scanned null if the split reads nothing
 * @param signature the part's from before the slot was made. Under another, the log's first changes
 *     would be laid over rows that DDL has changed since.
 */
record Followed(Relation table, @Nullable Part scanned, String signature) {
  /** Flink CDC needs a split before the log, also if there is no table. */
  static final Followed NOTHING = new Followed(new Relation(0, "no", "table"), null, "");

  /** The only split of a run that began while its server was down, and so has made no slot. */
  static final Followed TOO_EARLY = new Followed(new Relation(0, "no", "slot"), null, "");

  static Followed of(Capture capture) {
    Part part = capture.part();
    return new Followed(
        new Relation(capture.oid(), part.schema(), part.table()), part, capture.signature());
  }

  /** Stored format 3 has column types in place of the signature, which thus matches none. */
  static Followed of(TableId id) {
    String[] fields = id.catalog().split("/", -1);
    var table =
        new Relation(
            Long.parseLong(fields[0]), Part.unescape(id.schema()), Part.unescape(id.table()));
    Part scanned = fields[1].isEmpty() ? null : partOf(table, fields[1]);
    return new Followed(table, scanned, fields.length > 2 ? fields[2] : "");
  }

  /** From the oids of a table and of its child, joined by a hyphen. */
  static Part partOf(Relation table, String oids) {
    return new Part(table.schema(), table.name(), Long.parseLong(oids.split("-", -1)[1]));
  }

  /** Its form in a checkpoint, where Flink CDC joins the three names with dots and no quotes. */
  TableId id() {
    return new TableId(
        table.oid()
            + "/"
            + (scanned == null ? "" : table.oid() + "-" + scanned.child())
            + "/"
            + signature,
        Part.escape(table.schema()),
        Part.escape(table.name()));
  }
}
