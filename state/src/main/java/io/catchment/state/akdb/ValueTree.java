package io.catchment.state.akdb;

import static java.util.Objects.requireNonNull;

import io.catchment.schemas.rows.Row;
import io.catchment.schemas.rows.RowReader;
import io.catchment.schemas.rows.RowWriter;
import io.catchment.state.store.StateMap;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One holder's distinct values of an entity, in order. A state map has no order of its own, so this
 * is a treap on one, balanced by a hash of each value. Among n values, a change and the least cost
 * log n, and so does each value that differs from a reference, however many others do not.
 *
 * <p>A node is stored under its value's name as: the {@link Value}, the number of rows that hold
 * it, the names of its two children, and the {@link Value#form} that all values of its subtree
 * share, or NULL. The owner keeps the {@link #root}.
 */
public final class ValueTree {
  private final StateMap stateMap;
  private final ValueComparison comparison;

  /** The nodes that changes have passed, so that many changes write each of them once. */
  private final Map<Row, Node> touched = new HashMap<>();

  private @Nullable Row root;

  ValueTree(StateMap stateMap, ValueComparison comparison, @Nullable Row root) {
    this.stateMap = stateMap;
    this.comparison = comparison;
    this.root = root;
  }

  /** Reads a field that has a node's name, or NULL. */
  static @Nullable Row readName(RowReader reader) {
    Row field = reader.field();
    return field.equals(Row.NULL) ? null : field;
  }

  static Row asField(@Nullable Row name) {
    return name == null ? Row.NULL : name;
  }

  @Nullable Row root() {
    return root;
  }

  /** Counts rows that hold the value, or with a negative number no longer do. */
  void count(Value value, long rows) {
    root = count(root, value, rows);
  }

  public @Nullable Value find(@Nullable String text) {
    Node node = lookUp(Value.nameOf(text));
    return node == null || node.rows == 0 ? null : node.value;
  }

  @Nullable Value least() {
    Value least = null;
    for (Row at = root; at != null; ) {
      Node node = read(at);
      least = node.value;
      at = node.left;
    }
    return least;
  }

  /** Visits the values in order while the visitor says true, and says whether it always did. */
  public boolean visitAll(Predicate<Value> visitor) {
    return visitAll(root, visitor);
  }

  /** As {@link #visitAll}, for the values that do not count as the reference. */
  boolean visitOthers(Value reference, Predicate<Value> visitor) {
    return visitOthers(root, reference, false, false, visitor);
  }

  void save() {
    for (Node node : touched.values()) {
      if (node.rows == 0) {
        stateMap.remove(node.name);
        continue;
      }
      Row encoded = node.encode();
      if (!encoded.equals(node.stored)) {
        stateMap.put(node.name, encoded);
      }
    }
  }

  private boolean visitAll(@Nullable Row at, Predicate<Value> visitor) {
    if (at == null) {
      return true;
    }
    Node node = read(at);
    return visitAll(node.left, visitor)
        && visitor.test(node.value)
        && visitAll(node.right, visitor);
  }

  /** The flags say whether the ancestors just below and just above the subtree are near. */
  private boolean visitOthers(
      @Nullable Row at,
      Value reference,
      boolean nearBelow,
      boolean nearAbove,
      Predicate<Value> visitor) {
    if (at == null || (nearBelow && nearAbove)) {
      return true;
    }
    Node node = read(at);
    if (reference.form().equals(node.sharedForm)) {
      return true;
    }
    boolean near = comparison.isNear(node.value, reference);
    return visitOthers(node.left, reference, nearBelow, near, visitor)
        && (comparison.countsAs(node.value, reference) || visitor.test(node.value))
        && visitOthers(node.right, reference, near, nearAbove, visitor);
  }

  /** Like the methods below, gives the new top of the subtree that it changes. */
  private @Nullable Row count(@Nullable Row at, Value value, long rows) {
    if (at == null) {
      Node leaf = new Node(value, rows);
      touched.put(value.name(), leaf);
      return attach(leaf, null, null);
    }
    Node node = touch(at);
    int order = comparison.order(value, node.value);
    if (order == 0) {
      node.rows += rows;
      return node.rows == 0 ? merge(node.left, node.right) : at;
    }
    Row below = count(order < 0 ? node.left : node.right, value, rows);
    if (below == null || touch(below).rank() <= node.rank()) {
      return order < 0 ? attach(node, below, node.right) : attach(node, node.left, below);
    }
    Node risen = touch(below);
    return order < 0
        ? attach(risen, risen.left, attach(node, risen.right, node.right))
        : attach(risen, attach(node, node.left, risen.left), risen.right);
  }

  private @Nullable Row merge(@Nullable Row lower, @Nullable Row higher) {
    if (lower == null || higher == null) {
      return lower == null ? higher : lower;
    }
    Node low = touch(lower);
    Node high = touch(higher);
    return low.rank() > high.rank()
        ? attach(low, low.left, merge(low.right, higher))
        : attach(high, merge(lower, high.left), high.right);
  }

  private Row attach(Node node, @Nullable Row left, @Nullable Row right) {
    node.left = left;
    node.right = right;
    node.sharedForm = allHave(left, node.form) && allHave(right, node.form) ? node.form : null;
    return node.value.name();
  }

  private boolean allHave(@Nullable Row at, Row form) {
    return at == null || form.equals(touch(at).sharedForm);
  }

  private Node touch(Row name) {
    Node node = read(name);
    touched.putIfAbsent(name, node);
    return node;
  }

  private Node read(Row name) {
    return requireNonNull(lookUp(name), "a node's child is not stored");
  }

  private @Nullable Node lookUp(Row name) {
    Node node = touched.get(name);
    if (node != null) {
      return node;
    }
    Row stored = stateMap.get(name);
    return stored == null ? null : Node.decode(stored);
  }

  private static final class Node {
    final Value value;
    final Row name;
    final Row form;
    long rows;
    @Nullable Row left;
    @Nullable Row right;
    @Nullable Row sharedForm;
    @Nullable Row stored;

    Node(Value value, long rows) {
      this.value = value;
      this.name = value.name();
      this.form = value.form();
      this.rows = rows;
    }

    long rank() {
      // A row's hash is linear in its bytes, too regular to balance consecutive numbers.
      return new SplittableRandom(name.hashCode()).nextLong();
    }

    static Node decode(Row stored) {
      RowReader reader = stored.reader();
      Node node = new Node(Value.decode(reader.row()), reader.integer());
      node.left = readName(reader);
      node.right = readName(reader);
      node.sharedForm = reader.rowOrNull();
      node.stored = stored;
      return node;
    }

    Row encode() {
      RowWriter writer = new RowWriter().value(value.encode()).integer(rows);
      return writer.fields(asField(left)).fields(asField(right)).value(sharedForm).build();
    }
  }
}
