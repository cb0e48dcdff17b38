package io.catchment.jobs.oracle;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** TPC-H's tables, each with a further column {@code id} as its key, and random rows for them. */
final class Warehouse {
  private static final List<String> NATIONS = List.of("FRANCE", "GERMANY", "BRAZIL");

  /** A column, and how to draw its value for the row with an id. */
  private record Field(String name, String type, IntFunction<Object> value) {}

  private record Sheet(String name, int rows, List<Field> fields) {}

  private final Random random;
  private final List<Sheet> sheets;

  Warehouse(Random random) {
    this.random = random;
    this.sheets =
        List.of(
            new Sheet(
                "region",
                2,
                List.of(
                    key("r_regionkey"),
                    new Field("r_name", "STRING", id -> id == 0 ? "EUROPE" : "AMERICA"))),
            new Sheet(
                "nation",
                3,
                List.of(
                    key("n_nationkey"),
                    new Field("n_name", "STRING", NATIONS::get),
                    new Field("n_regionkey", "INT", id -> id / 2))),
            new Sheet(
                "supplier",
                10,
                List.of(
                    key("s_suppkey"),
                    label("s_name"),
                    label("s_address"),
                    number("s_nationkey", 3),
                    label("s_phone"),
                    money("s_acctbal", 900),
                    text("s_comment", "fine", "prompt", "Customer has Complaints"))),
            new Sheet(
                "part",
                24,
                List.of(
                    key("p_partkey"),
                    text("p_name", "forest green", "pale green", "forest red"),
                    label("p_mfgr"),
                    text("p_brand", "Brand#12", "Brand#23", "Brand#45"),
                    text("p_type", "PROMO PLATED BRASS", "SMALL BRASS", "MEDIUM POLISHED TIN"),
                    new Field("p_size", "INT", id -> 3 + 6 * random.nextInt(2)),
                    text("p_container", "SM BOX", "MED BOX"))),
            new Sheet(
                "partsupp",
                120,
                List.of(
                    new Field("ps_partkey", "INT", id -> id / 5),
                    new Field("ps_suppkey", "INT", id -> id % 10),
                    number("ps_availqty", 90),
                    money("ps_supplycost", 50))),
            new Sheet(
                "customer",
                40,
                List.of(
                    key("c_custkey"),
                    label("c_name"),
                    label("c_address"),
                    number("c_nationkey", 3),
                    text("c_phone", "13-555", "31-555", "17-555"),
                    money("c_acctbal", 900),
                    text("c_mktsegment", "BUILDING", "MACHINERY"),
                    label("c_comment"))),
            new Sheet(
                "orders",
                90,
                List.of(
                    key("o_orderkey"),
                    number("o_custkey", 30),
                    text("o_orderstatus", "F", "O"),
                    money("o_totalprice", 9000),
                    date("o_orderdate"),
                    text("o_orderpriority", "1-URGENT", "2-HIGH", "5-LOW"),
                    number("o_shippriority", 2),
                    text("o_comment", "none", "some special requests"))),
            new Sheet(
                "lineitem",
                300,
                List.of(
                    number("l_orderkey", 90),
                    number("l_partkey", 24),
                    number("l_suppkey", 10),
                    money("l_quantity", 30),
                    money("l_extendedprice", 900),
                    fraction("l_discount"),
                    fraction("l_tax"),
                    text("l_returnflag", "R", "N"),
                    text("l_linestatus", "F", "O"),
                    date("l_shipdate"),
                    date("l_commitdate"),
                    date("l_receiptdate"),
                    text("l_shipinstruct", "DELIVER IN PERSON", "NONE"),
                    text("l_shipmode", "AIR", "MAIL", "SHIP"))));
  }

  /** A pipeline up to its {@code views}. */
  String pipeline() {
    return "name: warehouse\ninputs: {feed: {type: changelog, path: changes}}\ntables:\n"
        + sheets.stream()
            .map(
                sheet ->
                    sheet.fields().stream()
                        .map(f -> f.name() + ": '" + f.type() + "'")
                        .collect(
                            joining(
                                ", ",
                                "  " + sheet.name() + ": {key: id, columns: {id: INT, ",
                                "}}\n")))
            .collect(joining())
        + "views:\n";
  }

  /** At first all rows; then a tenth of them are deleted, and a fifth put anew. */
  List<Edit> edits(int epoch) {
    List<Edit> edits = new ArrayList<>();
    for (Sheet sheet : sheets) {
      for (int id : IntStream.range(0, sheet.rows()).toArray()) {
        int draw = epoch == 0 ? 1 : random.nextInt(10);
        if (draw == 0) {
          edits.add(Edit.delete(sheet.name(), id));
        } else if (draw <= 2) {
          edits.add(
              Edit.put(
                  sheet.name(),
                  id,
                  sheet.fields().stream().map(field -> field.value().apply(id)).toArray()));
        }
      }
    }
    return edits;
  }

  private static Field key(String name) {
    return new Field(name, "INT", id -> id);
  }

  private static Field label(String name) {
    return new Field(name, "STRING", id -> name + id);
  }

  private Field number(String name, int bound) {
    return new Field(name, "INT", id -> random.nextInt(bound));
  }

  private Field money(String name, int bound) {
    return new Field(
        name, "DECIMAL(15,2)", id -> BigDecimal.valueOf(1 + random.nextInt(100 * bound), 2));
  }

  private Field fraction(String name) {
    return new Field(name, "DECIMAL(15,2)", id -> BigDecimal.valueOf(random.nextInt(10), 2));
  }

  private Field date(String name) {
    return new Field(name, "DATE", id -> LocalDate.of(1995, 1, 1).plusDays(random.nextInt(730)));
  }

  private Field text(String name, String... choices) {
    return new Field(name, "STRING", id -> choices[random.nextInt(choices.length)]);
  }
}
