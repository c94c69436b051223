package dev.culebra.internal.formula.lower;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.formula.schedule.Cluster;
import dev.culebra.internal.formula.schedule.Frame;
import dev.culebra.internal.formula.schedule.Index;
import dev.culebra.internal.formula.schedule.Schedule;
import dev.culebra.internal.formula.schedule.Term;
import dev.culebra.internal.formula.simplify.Graph;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns a cluster's nodes, each at the frames that it is needed in, into single values. */
final class Lowering {
  /** An unrolled axis with a step of up to so many elements has that in the code. */
  private static final long MOST_LITERAL_STEP = 64;

  private final Cluster cluster;
  private final Schedule schedule;
  private final Map<Term.Element, Value> lowered = new HashMap<>();
  private final Map<Key, Value> values = new LinkedHashMap<>();

  private record Key(Value.Action action, ElementKind kind, List<Value> operands) {}

  private Lowering(Cluster cluster, Schedule schedule) {
    this.cluster = cluster;
    this.schedule = schedule;
  }

  static Kernel lower(Cluster cluster, Schedule schedule) {
    Lowering lowering = new Lowering(cluster, schedule);
    List<Statement.Sink> sinks =
        cluster.roots().stream()
            .flatMap(
                root ->
                    root.isSink() && root.node().operation() instanceof Operation.Loop loop
                        ? lowering.steps(root, loop).stream()
                        : Stream.of(lowering.sink(root)))
            .toList();
    return Nesting.kernel(cluster, List.copyOf(lowering.values.values()), sinks);
  }

  private Statement.Sink sink(Cluster.Root root) {
    Node node = root.node();
    Frame frame = root.frame();
    if (!root.isSink()) {
      return new Statement.Store(
          valueOf(node, frame.broadcastTo(node.shape())),
          access(root.target(), address(root.target(), frame), true));
    }
    Value first = valueOf(node.operand(node.arity() - 2), frame);
    Value second = valueOf(node.operand(node.arity() - 1), frame);
    if (node.operation() instanceof Operation.Least least) {
      List<Access> starts =
          root.results().values().stream()
              .map(
                  buffer ->
                      access(
                          buffer,
                          address(buffer, frame).without(cluster.elements().getFirst()),
                          true))
              .toList();
      return new Statement.Least(
          first, second, least.k(), least.parts(), starts.get(0), starts.get(1));
    }
    return new Statement.Scatter(
        ((Operation.Scatter) node.operation()).op(),
        first,
        second,
        root.target().binding(),
        node.shape()[1],
        (int) node.shape()[0]);
  }

  private List<Statement.Sink> steps(Cluster.Root root, Operation.Loop loop) {
    List<Value> operands =
        root.node().operands().stream()
            .map(operand -> valueOf(operand, root.frame().broadcastTo(operand.shape())))
            .toList();
    int states = operands.size() / 2;
    List<Statement.Sink> sinks = new ArrayList<>();
    for (int i = 0; i < states; i++) {
      Buffer last = loop.history().isEmpty() ? root.results().get(i) : null;
      sinks.add(
          new Statement.Carry(
              i,
              operands.get(i),
              operands.get(states + i),
              last == null ? null : access(last, address(last, root.frame()), true)));
    }
    if (!loop.history().isEmpty()) {
      Region all = root.target().layout();
      Index address =
          address(root.target(), root.frame())
              .plus(Index.of(sweep()), all.steps()[loop.history().first(all.shape())]);
      sinks.add(new Statement.Store(operands.get(states), access(root.target(), address, true)));
    }
    return sinks;
  }

  private Term.Variable sweep() {
    return cluster.elements().getFirst();
  }

  private Value value(Value.Action action, ElementKind kind, List<Value> operands) {
    return values.computeIfAbsent(
        new Key(action, kind, operands), _ -> new Value(values.size(), action, kind, operands));
  }

  private Value valueOf(Node node, Frame frame) {
    Term.Element element = new Term.Element(node, frame);
    Value value = lowered.get(element);
    if (value == null) {
      value = translate(node, frame);
      lowered.put(element, value);
    }
    return value;
  }

  private Value translate(Node node, Frame frame) {
    Schedule.Stored stored = schedule.stored().get(node);
    if (stored != null && stored.maker() != cluster) {
      return load(stored.buffer(), frame);
    }
    return switch (node.operation()) {
      case Operation.Input input -> load(input.buffer(), frame);
      case Operation.Argument argument -> bound(node.kind(), argument.binding(), 0);
      case Operation.Constant constant -> bound(node.kind(), Graph.ZERO, constant.bits());
      case Operation.ErrorRecord _ -> bound(node.kind(), Graph.ERROR_RECORD, 0);
      case Operation.Positions _ -> number(frame.dot(Shapes.packedSteps(node.shape(), 1)));
      case Operation.Rearrange _, Operation.Reshape _, Operation.Lookup _ ->
          valueOf(node.operand(0), frame.ofOperand(node, 0));
      case Operation.Reduce reduce -> fold(node, reduce.reducer(), frame);
      case Operation.Scan scan -> computed(new Value.Scan(scan.reducer(), sweep()), node, frame);
      case Operation.Step _ -> number(Index.of(sweep()));
      case Operation.State(int number) ->
          computed(new Value.State(number, frame.variables() | sweep().bit()), node, frame);
      case Op _, Operation.Source _, Operation.Literal _ ->
          computed(new Value.Compute(node.operation()), node, frame);
      case Operation.Parameter _ ->
          throw new IllegalArgumentException("the expression uses a parameter of another lambda");
      case Operation.View _,
          Operation.Check _,
          Operation.Concat _,
          Operation.Loop _,
          Operation.Scatter _,
          Operation.Least _,
          Operation.Result _,
          Routine _ ->
          throw new AssertionError("an earlier stage leaves no " + node.operation());
    };
  }

  private Value computed(Value.Action action, Node node, Frame frame) {
    List<Value> operands = new ArrayList<>();
    for (int i = 0; i < node.arity(); i++) {
      operands.add(valueOf(node.operand(i), frame.ofOperand(node, i)));
    }
    return value(action, node.kind(), operands);
  }

  private Value fold(Node node, Reducer reducer, Frame frame) {
    Cluster.Loop loop = Objects.requireNonNull(cluster.loopOf(node, frame));
    List<Value> elements = new ArrayList<>();
    for (Frame each : loop.frames()) {
      for (Node operand : node.operands()) {
        elements.add(valueOf(operand, each));
      }
    }
    return value(new Value.Fold(reducer, loop.variables(), node.arity()), node.kind(), elements);
  }

  private Value bound(ElementKind kind, int binding, long offset) {
    return value(new Value.Bound(binding, offset), kind, List.of());
  }

  private static Index address(Buffer buffer, Frame frame) {
    Region layout = buffer.layout();
    Index sum = Index.ZERO.plus(layout.address());
    for (int axis = 0; axis < layout.shape().length; axis++) {
      Index index = frame.index(axis);
      long step = layout.steps()[axis];
      boolean isLiteral = Math.abs(step) <= MOST_LITERAL_STEP * layout.kind().byteSize();
      sum =
          sum.plus(
              isLiteral ? index : index.without(Term.UNROLLED).plus(index.factor(Term.UNROLLED)),
              step);
    }
    return sum;
  }

  private static Access access(Buffer buffer, Index offset, boolean restIsAligned) {
    long fixed = offset.constant() + offset.factor(Term.UNROLLED);
    return new Access(
        buffer.binding(),
        offset,
        buffer.layout().kind(),
        restIsAligned && buffer.isAligned() && fixed % Buffer.ALIGNMENT == 0);
  }

  private Value load(Buffer buffer, Frame frame) {
    Index address = withPositions(address(buffer, frame));
    List<Term> computed = computedTerms(address);
    Access access =
        access(
            buffer,
            withoutAll(address, computed),
            computed.stream().allMatch(term -> address.factor(term) % Buffer.ALIGNMENT == 0));
    return value(
        new Value.Load(access),
        access.kind(),
        computed.stream().map(term -> multiple(address, term)).reduce(this::sum).stream().toList());
  }

  /** A lookup at a counter, such as a loop's step, is a plain stride. */
  private Index withPositions(Index address) {
    Index plain = address;
    for (Term term : computedTerms(address)) {
      if (term instanceof Term.Element(Node node, Frame frame)
          && valueOf(node, frame).action instanceof Value.Position(Index position)) {
        plain = plain.without(term).plus(position, address.factor(term));
      }
    }
    return plain;
  }

  private Value number(Index index) {
    List<Term> computed = computedTerms(index);
    Value position =
        value(new Value.Position(withoutAll(index, computed)), ElementKind.I64, List.of());
    return computed.stream().map(term -> multiple(index, term)).reduce(position, this::sum);
  }

  private static List<Term> computedTerms(Index index) {
    return index.factors().keySet().stream()
        .filter(term -> term instanceof Term.Element || term instanceof Term.Quotient)
        .toList();
  }

  private static Index withoutAll(Index index, List<Term> terms) {
    Index rest = index;
    for (Term term : terms) {
      rest = rest.without(term);
    }
    return rest;
  }

  private Value multiple(Index index, Term term) {
    Value one =
        term instanceof Term.Quotient quotient
            ? divide(number(quotient.dividend()), Divisor.of(quotient.divisor(), Long.SIZE))
            : valueOf(((Term.Element) term).node(), ((Term.Element) term).frame());
    return apply(Op.MULTIPLY, one, index.factor(term));
  }

  private Value divide(Value dividend, Divisor divisor) {
    Value high = apply(Op.MULTIPLY_HIGH, dividend, divisor.reciprocal());
    return apply(Op.SHIFT_RIGHT_UNSIGNED, sum(high, dividend), divisor.shift());
  }

  private Value apply(Op op, Value first, long second) {
    return value(
        new Value.Compute(op),
        ElementKind.I64,
        List.of(first, bound(ElementKind.I64, Graph.ZERO, second)));
  }

  private Value sum(Value first, Value second) {
    return value(new Value.Compute(Op.ADD), ElementKind.I64, List.of(first, second));
  }
}
