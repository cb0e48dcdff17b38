package io.catchment.jobs.sql;

import io.catchment.jobs.sql.Namespace.NamedValue;
import io.catchment.jobs.sql.syntax.Expression;
import io.catchment.jobs.sql.syntax.Expression.Form;
import io.catchment.jobs.sql.syntax.InvalidSql;
import io.catchment.jobs.sql.syntax.QueryExpression;
import io.catchment.jobs.sql.typing.Typed;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The items of a SELECT, with each {@code *} spelt out and each column named as in PostgreSQL. */
final class SelectList {
  static final String NAMELESS = "?column?";

  /** The constructs that give a column their name. */
  private static final Set<Form> NAMING =
      Set.of(Form.COALESCE, Form.NULLIF, Form.GREATEST, Form.LEAST, Form.ARRAY);

  /**
   * One column.
   *
   * @param expanded if {@code value} is a {@code *}, which of its columns this is
   */
  record Item(String name, Expression value, @Nullable NamedValue expanded) {
    Typed analyze(Scope scope) {
      try {
        return expanded == null ? scope.analyze(value) : scope.read(expanded);
      } catch (InvalidSql e) {
        throw e.at(value.line());
      }
    }
  }

  private final List<Item> items = new ArrayList<>();

  SelectList(List<QueryExpression.Item> written, Scope scope) {
    for (QueryExpression.Item item : written) {
      if (item.value() instanceof Expression.Star star) {
        scope.expand(star).forEach(column -> items.add(new Item(column.name(), star, column)));
      } else {
        String name = item.alias() != null ? item.alias() : nameOf(item.value(), scope.names);
        items.add(new Item(name, item.value(), null));
      }
    }
  }

  List<Typed> analyze(Scope scope) {
    return items.stream().map(item -> item.analyze(scope)).toList();
  }

  /** Takes what {@link #analyze} gave. */
  TypedQuery select(RowsWithSubqueries rows, List<Typed> values) {
    return TypedQuery.select(rows.query(), values).named(items.stream().map(Item::name).toList());
  }

  /** What a key of GROUP BY means: a place in this list, an input column, or else a name here. */
  Item key(Expression key, Namespace input) {
    if (key instanceof Expression.NumberConstant number) {
      int place = number.text().matches("\\d{1,9}") ? Integer.parseInt(number.text()) : 0;
      if (place < 1 || place > items.size()) {
        throw new InvalidSql("GROUP BY %s is no place in the select list.".formatted(number.text()))
            .at(key.line());
      }
      return items.get(place - 1);
    }
    Optional<Item> named = Optional.empty();
    if (key instanceof Expression.ColumnName column
        && column.table() == null
        && input.find(column).isEmpty()) {
      named = items.stream().filter(item -> Namespace.same(item.name(), column.name())).findFirst();
    }
    return named.orElse(new Item(NAMELESS, key, null));
  }

  /** A column keeps its declared spelling. */
  private static String nameOf(Expression value, Namespace names) {
    if (value instanceof Expression.ColumnName column) {
      try {
        return names.find(column).map(NamedValue::name).orElse(column.name());
      } catch (InvalidSql e) {
        throw e.at(column.line());
      }
    } else if (value instanceof Expression.FunctionCall call) {
      return call.name();
    } else if (value instanceof Expression.Construct construct
        && NAMING.contains(construct.form())) {
      return construct.form().name().toLowerCase(Locale.ROOT);
    } else if (value instanceof Expression.Cast
        || value instanceof Expression.Collate
        || value.is(Form.SUBSCRIPT)) {
      return nameOf(value.operands().get(0), names);
    } else if (value instanceof Expression.Subselect inner
        && inner.query() instanceof QueryExpression.Select select
        && select.items().size() == 1) {
      QueryExpression.Item only = select.items().get(0);
      return only.alias() != null ? only.alias() : nameOf(only.value(), Namespace.EMPTY);
    }
    return value instanceof Expression.Exists ? "exists" : value.is(Form.CASE) ? "case" : NAMELESS;
  }
}
