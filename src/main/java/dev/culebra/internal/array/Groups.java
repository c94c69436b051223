package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sums, minima and maxima by an index, which runs along the values' first axis. */
public final class Groups {
  /** One result: its first axis is the groups', and its others are the values'. */
  public record Column(Op op, Node value, Region target) {}

  private Groups() {}

  public static void aggregate(Planner planner, Node given, List<Column> all) {
    Node index = Formulas.indices(given);
    if (index.shape().length != 1) {
      throw new IllegalArgumentException(
          "the index must be a vector, but has the shape " + Arrays.toString(given.shape()));
    }
    List<Column> columns = all.stream().map(column -> fitted(column, index.shape()[0])).toList();
    List<Node> read = Stream.concat(Stream.of(index), columns.stream().map(Column::value)).toList();
    planner.admit(read, columns.stream().map(Column::target).toList());
    boolean few =
        columns.stream().allMatch(column -> column.value.shape().length == 1)
            && columns.stream().mapToLong(column -> column.target.count()).sum()
                <= planner.passes.mostFoldedCells();
    planner.assign(few ? byFolds(index, columns) : byScatters(planner, index, columns));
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
    long[] wanted = prepend(given.length > each.length ? given[0] : 1, each);
    if (!Arrays.equals(Shapes.squeezed(wanted), given) || column.target.repeats()) {
      throw new IllegalArgumentException(
          "%s is no output for groups of the shape %s"
              .formatted(column.target, Arrays.toString(each)));
    }
    long[] whole = prepend(rows, each);
    return new Column(
        column.op,
        hasRows ? Formulas.reshape(value, whole) : Formulas.broadcast(value, whole),
        Objects.requireNonNull(column.target.reshaped(wanted)));
  }

  private static long[] prepend(long first, long[] rest) {
    return LongStream.concat(LongStream.of(first), LongStream.of(rest)).toArray();
  }

  /** Each cell is a fold of its own, in registers, where many threads would fight over a few. */
  private static List<Planner.Output> byFolds(Node index, List<Column> columns) {
    List<Planner.Output> outputs = new ArrayList<>();
    Map<Long, Node> members = new HashMap<>();
    for (Column column : columns) {
      ElementKind kind = column.value.kind();
      Node value = column.value.cast(column.op == Op.ADD ? Formulas.sumKind(kind) : kind);
      Node identity = value.constant(Reducer.of(column.op, value.kind()).identity());
      for (long group = 0; group < column.target.count(); group++) {
        Node member =
            members.computeIfAbsent(group, own -> index.compare(Op.EQUAL, index.constant(own)));
        Node folded = Formulas.fold(member.select(value, identity), 1, column.op);
        outputs.add(new Planner.Output(folded.cast(kind), column.target.slice(0, group, 1, 1)));
      }
    }
    return outputs;
  }

  private static List<Planner.Output> byScatters(
      Planner planner, Node index, List<Column> columns) {
    Map<String, List<Column>> byShape = new LinkedHashMap<>();
    for (Column column : columns) {
      if (column.target.count() > 0) {
        byShape
            .computeIfAbsent(Arrays.toString(column.value.shape()), _ -> new ArrayList<>())
            .add(column);
      }
    }
    List<Planner.Output> outputs = new ArrayList<>();
    byShape.values().forEach(alike -> outputs.addAll(scatter(planner, index, alike)));
    return outputs;
  }

  private static List<Planner.Output> scatter(Planner planner, Node index, List<Column> columns) {
    long[] shape = columns.getFirst().value.shape();
    int withinRow = ~Formulas.axisSet(shape, 0);
    Node group = Formulas.reshape(index, Formulas.reduced(shape, withinRow));
    long mostCells =
        columns.stream().mapToLong(column -> column.target.count()).max().orElseThrow();
    int parts = planner.passes.scatterParts(Shapes.count(shape), mostCells);
    List<Planner.Output> starts = new ArrayList<>();
    List<Planner.Output> outputs = new ArrayList<>();
    for (Column column : columns) {
      ElementKind kind = column.value.kind();
      Node start = encode(column.op, Node.constant(kind, Reducer.of(column.op, kind).identity()));
      Region cells =
          planner.scratch(start.kind(), Shapes.checked(prepend(parts, column.target.shape())));
      starts.add(new Planner.Output(start, cells));
      Node all = Formulas.fold(Formulas.view(cells), Formulas.axisSet(cells.shape(), 0), column.op);
      outputs.add(new Planner.Output(decode(column.op, all, kind), column.target));
    }
    planner.evaluate(starts);
    if (shape[0] == 0) {
      return outputs;
    }
    planner.finishFolds(
        Stream.concat(Stream.of(group), columns.stream().map(Column::value)).toList());
    PassBuilder pass = planner.newPass(shape, Formulas.ALL_AXES);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      long groups = column.target.shape()[0];
      Node cell = group;
      if (shape.length > 1) {
        Node first = group.apply(Op.MULTIPLY, group.constant(column.target.count() / groups));
        cell =
            Formulas.isBelow(group, groups)
                .select(
                    first.apply(Op.ADD, Formulas.positions(shape, withinRow)), group.constant(-1));
      }
      Node value = encode(column.op, pass.lower(column.value));
      long address = starts.get(i).target().address();
      pass.add(
          new Pass.Scatter(value, pass.lower(cell), column.op, address, column.target.count()));
    }
    planner.run(pass.build(parts));
    return outputs;
  }

  /** {@return a value as I64 or F64, which every GPU can combine atomically} */
  private static Node encode(Op op, Node value) {
    if (op != Op.ADD) {
      return Keys.of(value, op == Op.MAX).cast(ElementKind.I64);
    }
    return value.cast(value.kind().isIntegral() ? ElementKind.I64 : ElementKind.F64);
  }

  private static Node decode(Op op, Node cell, ElementKind kind) {
    return op == Op.ADD ? cell.cast(kind) : Keys.valueOf(cell.cast(Keys.kindFor(kind)), kind);
  }
}
