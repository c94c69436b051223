package dev.culebra.internal.formula.schedule;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.formula.graph.Traversal;
import dev.culebra.internal.formula.simplify.Graph;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Decides, in one walk from the outputs to the leaves, whether each node is computed where it is
 * used or is stored by an earlier kernel. A kernel's level is its distance from the outputs, and
 * the highest runs first, so no kernel can wait for a later one.
 */
public final class Scheduler {
  /** So many operations on an element are hidden behind the wait for memory. */
  private static final double FREE = 8;

  /** What storing an element and reading it again costs, in operations. */
  private static final double STORE_COST = 80;

  private static final int MOST_NESTING = 4;

  /** How many kernels may compute the same node; and one that is larger than every input. */
  private static final int MOST_REPEATS = 4;

  private static final int MOST_REPEATS_IF_HUGE = 16;

  /** A longer sweep of fewer elements has so few threads that a map is quicker on its own. */
  private static final int SHORT_SWEEP = 1 << 10;

  private static final int MANY_ELEMENTS = 1 << 15;

  private final Target target;
  private final Estimates estimates;
  private final Map<Node, Demand> demands = new HashMap<>();
  private final Map<Node, Schedule.Stored> stored = new HashMap<>();
  private final List<Buffer> temporaries = new ArrayList<>();
  private final NavigableMap<Integer, List<Schedule.Item>> levels = new TreeMap<>();
  private final Map<List<?>, Cluster> open = new HashMap<>();

  /** By level and shape, how a plain map can ride on a fold's sweep over the same elements. */
  private final Map<List<?>, Domain.Placement> sweeps = new HashMap<>();

  private int bindings;

  record Use(Cluster cluster, Frame frame) {}

  private static final class Demand {
    /** With whether a sweep over the cluster's elements needs it. */
    final Map<Use, Boolean> uses = new LinkedHashMap<>();

    int level;

    /** Where it must be stored, if that is settled; and its further results, by their numbers. */
    final Map<Integer, Buffer> results = new TreeMap<>();
  }

  private Scheduler(Graph graph, List<Node> order, Target target) {
    this.target = target;
    estimates = new Estimates(order, target);
    bindings = graph.bindings();
  }

  public static Schedule schedule(Graph given, Target target) {
    Graph graph = Rewrites.of(given, target);
    List<Node> order = Traversal.inOrder(graph.values());
    Scheduler scheduler = new Scheduler(graph, order, target);
    IdentityHashMap<Graph.Store, Cluster> writers = new IdentityHashMap<>();
    // Those with folds first, for the others to join.
    graph.stores().stream()
        .sorted(Comparator.comparing(store -> scheduler.estimates.of(store.value()).fold() == null))
        .forEach(
            store -> {
              if (store.isApart()) {
                scheduler.deliver(store.value(), store.target(), 0);
              } else {
                writers.put(store, scheduler.write(store.value(), store.target(), 0));
              }
            });
    ConsumersFirst.order(order, scheduler.estimates).forEach(scheduler::place);
    Hazards hazards = new Hazards(order, node -> scheduler.demandFor(node).uses.keySet());
    int level = 0;
    for (Graph.Store store : graph.stores()) {
      Cluster writer = writers.get(store);
      if (writer != null && !hazards.allow(store, writer)) {
        level -= store.shared() || level == 0 ? 1 : 0;
        scheduler.writeLater(store.target(), writer, level);
      }
    }
    List<Schedule.Item> items =
        scheduler.levels.descendingMap().values().stream().flatMap(List::stream).toList();
    return new Schedule(items, scheduler.stored, scheduler.temporaries, scheduler.bindings);
  }

  static boolean isAlwaysStored(Node node) {
    Operation operation = node.operation();
    return operation instanceof Routine
        || operation instanceof Operation.Concat
        || operation instanceof Operation.Loop
        || operation instanceof Operation.Scatter
        || operation instanceof Operation.Least
        || operation instanceof Operation.Result;
  }

  private Demand demandFor(Node node) {
    return demands.computeIfAbsent(node, _ -> new Demand());
  }

  private void use(Node node, Cluster cluster, Frame frame, boolean inSweep) {
    Demand demand = demandFor(node);
    Use use = new Use(cluster, frame);
    cluster.noteUseOf(node);
    cluster.values +=
        node.arity() > 0 || node.count() > 1 ? (demand.uses.containsKey(use) ? 0 : 1) : 0;
    demand.uses.merge(use, inSweep || cluster.isInSweep(frame), Boolean::logicalOr);
    demand.level = Math.max(demand.level, cluster.level);
  }

  private Buffer temporary(ElementKind kind, long[] shape) {
    temporaries.add(Buffer.like(bindings++, Region.packed(kind, 0, shape)));
    return temporaries.getLast();
  }

  private <I extends Schedule.Item> I add(int level, I item) {
    levels.computeIfAbsent(level, _ -> new ArrayList<>()).add(item);
    return item;
  }

  /** {@return a cluster with room, of those that have a level, a domain and a purpose} */
  private Cluster clusterFor(int level, Domain domain, Object purpose) {
    return open.compute(
        List.of(level, domain, purpose),
        (_, cluster) ->
            cluster != null && !cluster.isFull()
                ? cluster
                : add(level, new Cluster(level, domain, estimates)));
  }

  private Domain.Placement placement(Node node, long[] shape, int level) {
    Estimate estimate = estimates.of(node);
    Domain.Placement own = Domain.of(shape, estimate, estimates);
    Node fold = estimate.fold();
    if (fold == null || own.domain().elements().isEmpty()) {
      return own.unrolled().isEmpty()
          ? sweeps.getOrDefault(List.of(level, Domain.listOf(shape)), own)
          : own;
    }
    long[] swept = fold.operand(0).shape();
    Domain.Placement sweep = Domain.along(swept, Estimates.axesOf(fold), own.domain().cut());
    boolean isLong = Estimates.lengthOf(fold) > SHORT_SWEEP;
    if (sweep.domain().equals(own.domain()) && !(isLong && Shapes.count(swept) < MANY_ELEMENTS)) {
      sweeps.putIfAbsent(List.of(level, Domain.listOf(swept)), sweep);
    }
    return own;
  }

  /** Has a kernel of some level write a node's value, however that is then made. */
  private Cluster write(Node node, Buffer buffer, int level) {
    long[] shape = buffer.layout().shape();
    Domain.Placement placement = placement(node, shape, level);
    Cluster cluster = clusterFor(level, placement.domain(), "stores");
    for (Frame frame : placement.frames(shape, cluster)) {
      cluster.roots.add(new Cluster.Root(node, frame, buffer));
      cluster.values++;
      use(node, cluster, frame.broadcastTo(node.shape()), cluster.isInSweep(frame));
    }
    return cluster;
  }

  /**
   * The same for memory that nothing else reads or writes. Beneath any reshapes and permutations, a
   * node that is stored anyway goes straight there, and a row's fold keeps its rows.
   */
  private void deliver(Node node, Buffer buffer, int level) {
    Node inner = node;
    Region view =
        Shapes.same(node.shape(), buffer.layout().shape())
            ? buffer.layout().reshaped(node.shape())
            : null;
    for (; view != null && inner.isLayout(); inner = inner.operand(0)) {
      view = Layouts.undone(inner, view);
    }
    Node fold = estimates.of(inner).fold();
    if (view != null && canGoTo(inner, view)) {
      Demand demand = demandFor(inner);
      demand.results.put(0, buffer.with(view));
      demand.level = Math.max(demand.level, level - 1);
    } else if (view != null && fold != null && estimates.followsRows(inner.shape(), fold)) {
      write(inner, buffer.with(view), level);
    } else {
      writeUnmerged(node, buffer, level);
    }
  }

  /** Where a reshape has only merged axes, a kernel over the old ones has no position to divide. */
  private void writeUnmerged(Node node, Buffer buffer, int level) {
    Node inner = node;
    while (inner.operation() instanceof Operation.Reshape) {
      inner = inner.operand(0);
    }
    Region view =
        node.count() == buffer.layout().count() ? buffer.layout().reshaped(inner.shape()) : null;
    if (view != null
        && Shapes.squeezed(inner.shape()).length > Shapes.squeezed(node.shape()).length) {
      write(inner, buffer.with(view), level);
    } else {
      write(node, buffer, level);
    }
  }

  private boolean canGoTo(Node node, Region view) {
    Operation owner =
        (node.operation() instanceof Operation.Result ? node.operand(0) : node).operation();
    return !demandFor(node).results.containsKey(0)
        && (owner instanceof Routine routine
            ? routine.takes(view)
            : owner instanceof Operation.Concat || owner instanceof Operation.Loop);
  }

  /** Makes an output's kernel write a temporary, which a later one copies to the output. */
  private void writeLater(Buffer output, Cluster writer, int level) {
    long[] shape = output.layout().shape();
    Buffer held = temporary(output.layout().kind(), shape);
    writer.roots.replaceAll(
        root ->
            root.target().binding() == output.binding()
                ? new Cluster.Root(root.node(), root.frame(), held)
                : root);
    Domain.Placement placement = Domain.along(shape, Axes.NONE, Domain.Cut.NONE);
    Cluster copier = clusterFor(level, placement.domain(), "stores");
    Node source = Node.shaped(new Operation.Input(held), held.layout().kind(), shape, Axes.NONE);
    copier.roots.add(new Cluster.Root(source, placement.frames(shape, copier).getFirst(), output));
    copier.values += 2;
  }

  /** All of the node's consumers have been placed. */
  private void place(Node node) {
    Demand demand = demandFor(node);
    boolean isKept = !demand.results.isEmpty();
    if (isAlwaysStored(node)) {
      placeApart(node, demand);
    } else if (!isKept && !isWorthStoring(node, demand)) {
      demand.uses.forEach((use, inSweep) -> expand(node, use, inSweep));
    } else if (isKept || !tryStoreWhereUsed(node, demand)) {
      Buffer buffer = resultOf(node, 0, node.shape());
      Domain.Placement placement = placement(node, node.shape(), demand.level + 1);
      Cluster maker = clusterFor(demand.level + 1, placement.domain(), "stores");
      stored.put(node, new Schedule.Stored(buffer, maker));
      for (Frame frame : placement.frames(node.shape(), maker)) {
        maker.roots.add(new Cluster.Root(node, frame, buffer));
        maker.values++;
        expand(node, new Use(maker, frame), maker.isInSweep(frame));
      }
    }
  }

  private void expand(Node node, Use use, boolean inSweep) {
    if (node.operation() instanceof Operation.Reduce) {
      for (Frame frame : Objects.requireNonNull(use.cluster.loopOf(node, use.frame)).frames()) {
        node.operands().forEach(operand -> use(operand, use.cluster, frame, inSweep));
      }
    } else {
      for (int i = 0; i < node.arity(); i++) {
        use(node.operand(i), use.cluster, use.frame.ofOperand(node, i), inSweep);
      }
    }
  }

  private boolean isWorthStoring(Node node, Demand demand) {
    if (node.arity() == 0
        || node.operation() instanceof Operation.Rearrange
        || estimates.isInLoop(node)
        || demand.uses.isEmpty()) {
      return false;
    }
    double cost =
        node.operation() instanceof Operation.Reshape ? 0 : estimates.of(node).cost() - FREE;
    Map<Cluster, Double> repetitions = new HashMap<>();
    for (Map.Entry<Use, Boolean> entry : demand.uses.entrySet()) {
      Use use = entry.getKey();
      if (!fits(node, use, entry.getValue()) || (cost > 0 && use.cluster.isFull())) {
        return true;
      }
      repetitions.merge(use.cluster, use.cluster.repetitions(use.frame), Double::sum);
    }
    double count = (double) node.count();
    if (cost > 0
        && repetitions.size()
            > (count > estimates.largestInput() ? MOST_REPEATS_IF_HUGE : MOST_REPEATS)) {
      return true;
    }
    // A large node is not stored only to spare a few kernels its work: that is the user's memory.
    double wasted = 8 * count <= estimates.largest() ? (repetitions.size() - 1) * count : 0;
    for (double times : repetitions.values()) {
      wasted += Math.max(0, times - count);
    }
    return wasted * cost > target.kernelCost() + STORE_COST * count;
  }

  /** {@return whether a kernel can compute a node where it needs it} */
  private boolean fits(Node node, Use use, boolean inSweep) {
    boolean needsEarlierSweep =
        inSweep && !use.cluster.isInSweep(use.frame) && estimates.of(node).fold() != null;
    return use.frame.depth() <= MOST_NESTING
        && !use.cluster.isFarAbove(node)
        && !(needsEarlierSweep && use.cluster.cut != Domain.Cut.NONE)
        && !(Estimates.isScan(node) && !use.cluster.canScan(node, use.frame))
        && !(node.operation() instanceof Operation.Reduce
            && use.cluster.loopOf(node, use.frame) == null);
  }

  /**
   * The first kernel that needs a node stores it for the others, if it computes all of it anyway.
   */
  private boolean tryStoreWhereUsed(Node node, Demand demand) {
    List<Use> earliest =
        demand.uses.keySet().stream().filter(use -> use.cluster.level == demand.level).toList();
    Use use = earliest.getFirst();
    boolean inSweep = demand.uses.getOrDefault(use, false);
    if (earliest.size() > 1
        || use.cluster.isFull()
        || use.cluster.roots.getFirst().isSink()
        || !use.cluster.coversOnce(node, use.frame)
        || !fits(node, use, inSweep)) {
      return false;
    }
    Buffer buffer = temporary(node.kind(), node.shape());
    stored.put(node, new Schedule.Stored(buffer, use.cluster));
    use.cluster.roots.add(new Cluster.Root(node, use.frame, buffer));
    expand(node, use, inSweep);
    return true;
  }

  /** {@return the memory of one of a node's results} */
  private Buffer resultOf(Node node, int number, long[] shape) {
    ElementKind kind = (number == 0 ? node : node.operand(number)).kind();
    return demandFor(node).results.computeIfAbsent(number, _ -> temporary(kind, shape));
  }

  private void placeApart(Node node, Demand demand) {
    int level = demand.level + 1;
    if (node.operation() instanceof Operation.Loop loop
        && demand.uses.isEmpty()
        && !demand.results.containsKey(0)) {
      placeLoop(node, loop, level);
      return;
    }
    Buffer own = resultOf(node, 0, node.shape());
    stored.put(node, new Schedule.Stored(own, null));
    switch (node.operation()) {
      case Operation.Result(int number) -> {
        Demand owner = demandFor(node.operand(0));
        owner.results.put(number, own);
        owner.level = Math.max(owner.level, demand.level);
      }
      case Routine routine -> placeRoutine(node, routine, level);
      case Operation.Loop loop -> placeLoop(node, loop, level);
      case Operation.Concat(int axis) -> {
        long first = 0;
        for (Node part : node.operands()) {
          deliver(part, own.with(own.layout().slice(axis, first, part.shape()[axis], 1)), level);
          first += part.shape()[axis];
        }
      }
      case Operation.Scatter _ -> {
        write(node.operand(0), own, level + 1);
        sink(node, level, Axes.NONE, node.shape()[0]);
      }
      default -> {
        resultOf(node, 1, node.shape());
        sink(node, level, Axes.LAST, node);
      }
    }
  }

  private void placeRoutine(Node node, Routine routine, int level) {
    List<Buffer> results = new ArrayList<>(List.of(resultOf(node, 0, node.shape())));
    routine
        .furtherResults(node)
        .forEach(shape -> results.add(resultOf(node, results.size(), shape)));
    List<Buffer> operands = new ArrayList<>();
    for (int i = 0; i < node.arity(); i++) {
      if (routine.worksInPlace()) {
        writeUnmerged(node.operand(i), results.get(i), level + 1);
      }
      operands.add(
          routine.worksInPlace() ? results.get(i) : viewOf(node.operand(i), routine, level));
    }
    add(level, new Schedule.RoutineCall(routine, operands, results));
  }

  /** {@return a routine's operand where it lies, or will lie; or else a copy} */
  private Buffer viewOf(Node node, Routine routine, int level) {
    Deque<Node> layouts = new ArrayDeque<>();
    Node base = node;
    for (; base.isLayout(); base = base.operand(0)) {
      layouts.push(base);
    }
    Buffer known =
        base.operation() instanceof Operation.Input input
            ? input.buffer()
            : demandFor(base).results.get(0);
    Region view = known != null ? known.layout() : Region.packed(base.kind(), 0, base.shape());
    for (Node layout : layouts) {
      view = view == null ? null : Layouts.applied(layout, view);
    }
    // A formula is not computed whole for the sake of a slice.
    boolean isWhole = known != null || isAlwaysStored(base) || base.count() <= node.count();
    if (view == null || !routine.takes(view) || !isWhole) {
      Buffer copy = temporaryFor(node, routine);
      writeUnmerged(node, copy, level + 1);
      return copy;
    }
    Demand demand = demandFor(base);
    demand.level = Math.max(demand.level, level);
    return (known != null ? known : resultOf(base, 0, base.shape())).with(view);
  }

  /** A matrix that lies by columns is copied by columns, if the routine takes that. */
  private Buffer temporaryFor(Node operand, Routine routine) {
    long[] shape = operand.shape();
    Buffer packed = temporary(operand.kind(), shape);
    int last = shape.length - 1;
    if (last < 1 || !estimates.of(operand).nearest().has(shape, last - 1)) {
      return packed;
    }
    long[] steps = packed.layout().steps().clone();
    steps[last - 1] = operand.kind().byteSize();
    steps[last] = steps[last - 1] * shape[last - 1];
    Region byColumns = packed.layout().with(shape, steps);
    return routine.takes(byColumns) ? packed.with(byColumns) : packed;
  }

  /** A loop's steps are its kernel's sweep, which one thread takes in order. */
  private void placeLoop(Node node, Operation.Loop loop, int level) {
    long[] shape = loop.history().reduce(node.shape());
    Domain.Placement placement = Domain.along(shape, Axes.NONE, Domain.Cut.JOINED);
    Domain domain = new Domain(placement.domain().rows(), List.of(loop.steps()), Domain.Cut.JOINED);
    Cluster cluster = clusterFor(level, domain, node);
    Frame frame = placement.frames(shape, cluster).getFirst();
    cluster.roots.add(new Cluster.Root(node, frame, demandFor(node).results, true));
    node.operands()
        .forEach(operand -> use(operand, cluster, frame.broadcastTo(operand.shape()), true));
  }

  /** Feeds a node's last two operands, which have one shape, to its scatter or selection. */
  private void sink(Node node, int level, Axes elements, Object purpose) {
    List<Node> fed = node.operands().subList(node.arity() - 2, node.arity());
    long[] shape = fed.getFirst().shape();
    Domain.Placement placement = Domain.along(shape, elements, Domain.Cut.JOINED);
    Cluster cluster = clusterFor(level, placement.domain(), purpose);
    Frame frame = placement.frames(shape, cluster).getFirst();
    cluster.roots.add(new Cluster.Root(node, frame, demandFor(node).results, true));
    fed.forEach(operand -> use(operand, cluster, frame, !elements.isEmpty()));
  }
}
