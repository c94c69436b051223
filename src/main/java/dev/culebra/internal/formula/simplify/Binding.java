package dev.culebra.internal.formula.simplify;

import dev.culebra.DeviceArray;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Some outputs, taken apart into what a plan depends on and the numbers that a run of it needs. */
public final class Binding {
  private static final int FIRST_FREE = Graph.ERROR_RECORD + 1;

  private enum Label {
    CONSTANT,
    LITERAL,
    VIEW,
    OUTPUT
  }

  private final List<Output> outputs;
  private final ValueNumbering numbering = new ValueNumbering();
  private final int[] roots;
  private final Signature signature = new Signature();
  private final long[] values;

  /** The views that are read and then the targets, and the binding of each. */
  private final List<Region> regions = new ArrayList<>();

  private final int[] bindings;
  private final List<Overlap> overlaps = new ArrayList<>();
  private final List<Routine> routines = new ArrayList<>();
  private int bound = FIRST_FREE;

  private record Overlap(int output, int region, boolean inPlace) {}

  public Binding(List<Output> outputs) {
    this.outputs = outputs;
    roots = new int[outputs.size()];
    for (int i = 0; i < roots.length; i++) {
      roots[i] = numbering.add(outputs.get(i).value());
    }
    values = new long[FIRST_FREE + numbering.count() + roots.length];
    bindings = new int[values.length];
    for (int number = 0; number < numbering.count(); number++) {
      describe(number);
    }
    for (int i = 0; i < roots.length; i++) {
      signature.add(Label.OUTPUT);
      signature.add(roots[i]);
      describe(outputs.get(i).target());
    }
    findOverlaps();
  }

  private void describe(int number) {
    Node node = numbering.node(number);
    signature.add(node.kind());
    if (node.operation() instanceof Operation.Constant constant) {
      signature.add(Label.CONSTANT);
      values[bound++] = constant.bits();
    } else if (node.operation() instanceof Operation.Literal literal) {
      signature.add(Label.LITERAL);
      signature.add(literal.bits());
    } else if (node.operation() instanceof Operation.View view) {
      signature.add(Label.VIEW);
      describe(view.region());
    } else {
      if (node.operation() instanceof Routine routine) {
        routines.add(routine);
        signature.add(routine.weakened());
      } else {
        signature.add(node.operation());
      }
      if (!(node.operation() instanceof Op)) {
        signature.add(node.arity());
        signature.addAll(node.shape());
      }
      for (int i = 0; i < node.arity(); i++) {
        signature.add(numbering.operand(number, i));
      }
    }
  }

  private void describe(Region region) {
    signature.addAll(region.shape());
    signature.addAll(region.steps());
    signature.add(region.address() % Buffer.ALIGNMENT == 0 ? 0 : 1);
    bindings[regions.size()] = bound;
    regions.add(region);
    values[bound++] = region.address();
  }

  private void findOverlaps() {
    long[] starts = new long[regions.size()];
    long[] ends = new long[starts.length];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = regions.get(i).start();
      ends[i] = regions.get(i).end();
    }
    for (int output = 0; output < roots.length; output++) {
      int own = reads() + output;
      for (int i = 0; i < starts.length; i++) {
        if (starts[i] < ends[own]
            && starts[own] < ends[i]
            && i != own
            && regions.get(i).overlaps(regions.get(own))) {
          boolean inPlace = regions.get(i).hasSamePlaces(regions.get(own));
          overlaps.add(new Overlap(output, i, inPlace));
          signature.add(output);
          signature.add(inPlace ? i : ~i);
        }
      }
    }
  }

  private int reads() {
    return regions.size() - roots.length;
  }

  public Signature signature() {
    return signature;
  }

  /** {@return the numbers of a run, with room for so many} */
  public long[] values(int length) {
    return Arrays.copyOf(values, length);
  }

  /** Passes what is read and written through the gate. */
  public void admit(Call call) {
    for (int i = regions.size() - 1; i >= 0; i--) {
      DeviceArray<?> memory = regions.get(i).memory();
      if (memory != null) {
        MemorySegment _ = i < reads() ? call.read(memory) : call.write(memory);
      }
    }
    for (int i = 0; i < routines.size(); i++) {
      routines.get(i).admit(call);
    }
  }

  /** {@return the graph that every binding with this signature has} */
  public Graph graph() {
    Node[] nodes = new Node[numbering.count()];
    int next = FIRST_FREE;
    for (int number = 0; number < nodes.length; number++) {
      Node node = numbering.node(number);
      Node[] operands = new Node[node.arity()];
      for (int i = 0; i < operands.length; i++) {
        operands[i] = nodes[numbering.operand(number, i)];
      }
      Operation operation = node.operation();
      if (operation instanceof Operation.Constant) {
        operation = new Operation.Argument(next++);
      } else if (operation instanceof Operation.View view) {
        operation = new Operation.Input(Buffer.like(next++, view.region()));
      } else if (operation instanceof Routine routine) {
        operation = routine.weakened();
      }
      nodes[number] = Node.shaped(operation, node.kind(), node.shape(), Axes.NONE, operands);
    }
    List<Integer> filled =
        IntStream.range(0, roots.length)
            .filter(i -> outputs.get(i).target().count() > 0)
            .boxed()
            .toList();
    List<Node> guarded = Guards.resolve(filled.stream().map(i -> nodes[roots[i]]).toList());
    Map<Integer, List<Overlap>> byOutput =
        overlaps.stream().collect(Collectors.groupingBy(Overlap::output));
    return new Graph(
        IntStream.range(0, filled.size())
            .mapToObj(
                k ->
                    store(
                        filled.get(k),
                        guarded.get(k),
                        byOutput.getOrDefault(filled.get(k), List.of())))
            .toList(),
        bound);
  }

  private Graph.Store store(int output, Node value, List<Overlap> own) {
    Map<Boolean, Set<Integer>> inputs =
        own.stream()
            .filter(overlap -> overlap.region < reads())
            .collect(
                Collectors.partitioningBy(
                    Overlap::inPlace,
                    Collectors.mapping(overlap -> bindings[overlap.region], Collectors.toSet())));
    Buffer target = Buffer.like(bindings[reads() + output], outputs.get(output).target());
    return new Graph.Store(
        value,
        target,
        inputs.getOrDefault(true, Set.of()),
        inputs.getOrDefault(false, Set.of()),
        own.stream().anyMatch(overlap -> overlap.region >= reads()));
  }
}
