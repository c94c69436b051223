package dev.culebra.internal.primitives;

import dev.culebra.ElementKind;
import dev.culebra.F64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Region;
import java.util.List;

/** Finds where each of some keys first occurs in a table, or -1. Both are integer vectors. */
public record HashLookup() implements Routine {

  public static Node of(Node keys, Node table) {
    return Node.shaped(new HashLookup(), ElementKind.I64, keys.shape(), Axes.NONE, keys, table);
  }

  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    Region found = results.getFirst();
    try (Job job = Job.within(call, F64.TYPE)) {
      HashTable.of(job, indicesOf(operands.getLast()), operands.getLast().count())
          .find(job, indicesOf(operands.getFirst()), found.count(), indicesOf(found));
    }
  }

  private static Indices indicesOf(Region vector) {
    return new Indices(vector.address(), vector.kind() == ElementKind.I64);
  }

  @Override
  public String describe(List<Region> operands) {
    return "lookup of " + operands.getFirst() + " in a hash table of " + operands.getLast();
  }

  @Override
  public boolean takes(Region layout) {
    return layout.isPacked();
  }

  @Override
  public Node spread(int operand, Node numbers) {
    return operand == 0 ? numbers : Routine.super.spread(operand, numbers);
  }
}
