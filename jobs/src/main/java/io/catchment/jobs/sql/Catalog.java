package io.catchment.jobs.sql;

import io.catchment.schemas.types.ColumnType;
import io.catchment.schemas.types.ColumnType.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.impl.AbstractTable;

/** The pipeline's tables and views, and our names for types, as Calcite looks them up. */
final class Catalog extends CalciteCatalogReader {
  /** A view is read when a query first names it. */
  Catalog(Collection<String> names, Function<String, Relation> relations) {
    this(names, relations, new SqlTypes());
  }

  private Catalog(Collection<String> names, Function<String, Relation> relations, SqlTypes types) {
    super(
        schema(names, relations, types),
        List.of(),
        types,
        CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
  }

  private static CalciteSchema schema(
      Collection<String> names, Function<String, Relation> relations, SqlTypes types) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    for (String table : names) {
      schema.add(
          table,
          new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory factory) {
              RelDataTypeFactory.Builder row = factory.builder();
              relations
                  .apply(table)
                  .columns()
                  .forEach(column -> row.add(column.name(), types.toCalcite(column.type())));
              return row.build();
            }
          });
    }
    Map.of(
            "STRING", ColumnType.STRING,
            "TEXT", ColumnType.STRING,
            "BYTES", ColumnType.BYTES,
            "BYTEA", ColumnType.BYTES,
            "BOOL", ColumnType.BOOLEAN,
            "INT4", ColumnType.INT,
            "INT8", ColumnType.BIGINT,
            "FLOAT8", ColumnType.DOUBLE,
            "TIMESTAMPTZ", new ColumnType(Kind.TIMESTAMPTZ, ColumnType.MICROS, 0))
        .forEach(
            (name, type) -> schema.add(name, (RelProtoDataType) factory -> types.toCalcite(type)));
    return schema;
  }
}
