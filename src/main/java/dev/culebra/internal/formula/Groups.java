package dev.culebra.internal.formula;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.formula.schedule.Target;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Sums, minima and maxima by an index, which runs along the values' first axis. */
public final class Groups {
  /** One result: its first axis is the groups', and its others are the values'. */
  public record Column(Op op, Node value, Region target) {
    private long groups() {
      return target.shape()[0];
    }
  }

  private Groups() {}

  public static List<Output> aggregate(Node given, List<Column> all, Target device) {
    long[] shape = Shapes.squeezed(given.shape());
    if (shape.length > 1) {
      throw new IllegalArgumentException(
          "the index must be a vector, but has the shape " + Arrays.toString(given.shape()));
    }
    Node own = RuntimeChecks.widened(Layouts.reshape(given, given.count()));
    // The upper half of U64 is too large, and not negative.
    Node index =
        (own.kind() == ElementKind.U64 ? own.apply(Op.MIN, own.literal(Long.MAX_VALUE)) : own)
            .cast(ElementKind.I64);
    List<Column> columns = all.stream().map(column -> fitted(column, index.count())).toList();
    boolean areFew =
        columns.stream().allMatch(column -> column.value.shape().length == 1)
            && columns.stream().mapToLong(Column::groups).sum() <= device.mostFoldedCells();
    long mostCells = columns.stream().mapToLong(column -> column.target.count()).max().orElse(0);
    List<Output> outputs = new ArrayList<>();
    for (Column column : columns) {
      Node tooLarge = index.compare(Op.LESS, index.constant(column.groups())).not();
      Node checked =
          RuntimeChecks.check(QueuedError.GROUP, index, tooLarge, index, column.groups());
      if (column.value.count() == 0 || column.target.count() == 0) {
        outputs.add(
            new Output(
                column.value.literal(column.op.identity(column.value.kind())), column.target));
      } else if (areFew) {
        outputs.addAll(byFolds(checked, column));
      } else {
        outputs.add(
            byScatter(checked, column, device.scatterCopies(column.value.count(), mostCells)));
      }
    }
    return outputs;
  }

  /** {@return the column with shapes [rows, ...] and [groups, ...], and no other length of 1} */
  private static Column fitted(Column column, long rows) {
    Node value = column.value;
    if (value.kind() != column.target.kind()) {
      throw new IllegalArgumentException(column.target + " must hold " + value.kind());
    }
    long[] shape = Shapes.squeezed(value.shape());
    boolean hasRows = rows == 1 || (shape.length > 0 && shape[0] == rows);
    if (!hasRows && shape.length > 0) {
      throw new IllegalArgumentException(
          "the index has %d elements, but the values have the shape %s"
              .formatted(rows, Arrays.toString(value.shape())));
    }
    long[] each = rows == 1 || shape.length == 0 ? shape : Shapes.replaced(shape, 0);
    long[] given = Shapes.squeezed(column.target.shape());
    long[] wanted = Shapes.inserted(each, 0, given.length > each.length ? given[0] : 1);
    if (!Arrays.equals(Shapes.squeezed(wanted), given) || column.target.repeats()) {
      throw new IllegalArgumentException(
          "%s is no output for groups of the shape %s"
              .formatted(column.target, Arrays.toString(each)));
    }
    long[] whole = Shapes.inserted(each, 0, rows);
    return new Column(
        column.op,
        hasRows ? Layouts.reshape(value, whole) : Layouts.broadcast(value, whole),
        Objects.requireNonNull(column.target.reshaped(wanted)));
  }

  /** Each cell is a fold of its own, in registers, where many threads would fight over a few. */
  private static List<Output> byFolds(Node index, Column column) {
    Node value = column.op == Op.ADD ? encode(column.op, column.value) : column.value;
    Node identity = value.literal(column.op.identity(value.kind()));
    List<Output> outputs = new ArrayList<>();
    Node narrow = index.apply(Op.MAX, index.literal(-1)).cast(ElementKind.I32);
    for (long group = 0; group < column.groups(); group++) {
      Node folded =
          Folds.fold(
              narrow.compare(Op.EQUAL, narrow.literal(group)).select(value, identity),
              Axes.ALL,
              column.op);
      outputs.add(
          new Output(
              column.op == Op.ADD ? decode(column, folded) : folded,
              column.target.slice(0, group, 1, 1)));
    }
    return outputs;
  }

  private static Output byScatter(Node index, Column column, int copies) {
    long[] shape = column.value.shape();
    Axes withinRow = Axes.of(shape, 0).others();
    Node group = Layouts.reshape(index, withinRow.reduce(shape));
    Node isKept = Layouts.isBelow(group, column.groups());
    Node cell = group;
    if (shape.length > 1) {
      Node first = group.apply(Op.MULTIPLY, group.constant(withinRow.count(shape)));
      cell =
          isKept.select(
              first.apply(Op.ADD, Layouts.positions(shape, withinRow)), group.literal(-1));
    }
    // The select is a guard: a row that is left out raises no error.
    Node value = encode(column.op, column.value);
    Node start = encode(column.op, column.value.literal(column.op.identity(column.value.kind())));
    Node cells =
        Node.shaped(
            new Operation.Scatter(column.op),
            value.kind(),
            new long[] {copies, column.target.count()},
            Axes.NONE,
            start,
            isKept.select(value, value.literal(0)),
            cell);
    return new Output(
        decode(
            column,
            Layouts.reshape(
                Folds.fold(cells, Axes.of(cells.shape(), 0), column.op), column.target.shape())),
        column.target);
  }

  /** {@return a value as I64 or F64, which every GPU can combine atomically} */
  private static Node encode(Op op, Node value) {
    if (op != Op.ADD) {
      return Keys.of(value, op == Op.MAX).cast(ElementKind.I64);
    }
    return RuntimeChecks.widened(value)
        .cast(value.kind().isIntegral() ? ElementKind.I64 : ElementKind.F64);
  }

  private static Node decode(Column column, Node cell) {
    ElementKind kind = column.value.kind();
    if (column.op != Op.ADD) {
      return Keys.valueOf(cell.cast(Keys.kindFor(kind)), kind);
    }
    return kind.isIntegral() ? RuntimeChecks.narrowed(cell, kind) : cell.cast(kind);
  }
}
