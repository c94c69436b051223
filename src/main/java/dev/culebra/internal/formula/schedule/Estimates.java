package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Traversal;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The estimates of a graph's nodes. They only guide the schedule: any choice gives the same result.
 */
final class Estimates {
  /** An axis of up to this length may be unrolled into registers. */
  static final int SHORT = 8;

  /**
   * A kernel that is made for one length of an axis repays its compiling only on so many elements.
   */
  private static final long WORTH_UNROLLING = 1 << 14;

  private static final int MOST_NODES_TO_UNROLL = 2000;
  private static final double SOURCE_COST = 50;
  private static final double SCAN_COST = 20;
  private static final double MOST_COST = 1e15;

  private final Target target;
  private final boolean unrolls;
  private final Map<Node, Estimate> all = new HashMap<>();
  private final Map<Node, Integer> depths = new HashMap<>();
  private final Map<Node, Integer> rounds = new HashMap<>();
  private final Set<Node> inLoops;
  private long largest;
  private long largestInput;

  /** Each node follows its operands. */
  Estimates(List<Node> order, Target target) {
    this.target = target;
    inLoops = Traversal.inLoops(order);
    unrolls = order.size() <= MOST_NODES_TO_UNROLL;
    for (Node node : order) {
      int depth = 0;
      int round = 0;
      for (Node operand : node.operands()) {
        depth = Math.max(depth, depth(operand) + 1);
        round = Math.max(round, rounds(operand));
      }
      depths.put(node, depth);
      all.put(node, estimate(node));
      rounds.put(
          node,
          Scheduler.isAlwaysStored(node) ? 0 : round + (node.equals(of(node).fold()) ? 1 : 0));
      largest = Math.max(largest, node.count());
    }
  }

  Estimate of(Node node) {
    return Objects.requireNonNull(all.get(node));
  }

  /** {@return the length of the longest path from a node to a leaf} */
  int depth(Node node) {
    return depths.getOrDefault(node, 0);
  }

  /** {@return how many folds under a node must wait for each other, its own included} */
  int rounds(Node node) {
    return rounds.getOrDefault(node, 0);
  }

  long largest() {
    return largest;
  }

  long largestInput() {
    return largestInput;
  }

  /** A fold is a reduction or a scan. */
  static Axes axesOf(Node fold) {
    return fold.operation() instanceof Operation.Scan scan
        ? scan.axes()
        : ((Operation.Reduce) fold.operation()).axes();
  }

  static long lengthOf(Node fold) {
    return axesOf(fold).count(fold.operand(0).shape());
  }

  static long rowsOf(Node fold) {
    return fold.operand(0).count() / lengthOf(fold);
  }

  /** {@return whether a node changes from step to step of the loop that uses it} */
  boolean isInLoop(Node node) {
    return inLoops.contains(node);
  }

  boolean isUnrolled(Node fold) {
    boolean isPatch = Integer.bitCount(axesOf(fold).fromEnd()) > 1 && rowsAreNearer(fold);
    return unrolls
        && lengthOf(fold) <= (isPatch ? SHORT * SHORT : SHORT)
        && fold.operand(0).count() >= WORTH_UNROLLING;
  }

  /** {@return whether a fold's neighbouring rows lie closer together than a row's elements do} */
  boolean rowsAreNearer(Node fold) {
    return !of(fold.operand(0)).nearest().and(axesOf(fold).others()).isEmpty();
  }

  Domain.Cut cutFor(Node fold) {
    long rows = rowsOf(fold);
    if (!isScan(fold)) {
      return target.isBusyWith(rows, lengthOf(fold), rowsAreNearer(fold))
          ? Domain.Cut.NONE
          : Domain.Cut.JOINED;
    }
    return target.chainsScans() && !target.isBusyScanning(rows, lengthOf(fold), rowsAreNearer(fold))
        ? Domain.Cut.CHAINED
        : Domain.Cut.NONE;
  }

  static boolean isScan(Node fold) {
    return fold.operation() instanceof Operation.Scan;
  }

  /**
   * {@return whether a result of some shape can be made row by row, right after each row's fold}
   */
  boolean followsRows(long[] shape, Node fold) {
    return Shapes.same(shape, fold.operand(0).shape()) && cutFor(fold) != Domain.Cut.JOINED;
  }

  private Estimate estimate(Node node) {
    if (node.operation() instanceof Operation.Input input) {
      largestInput = Math.max(largestInput, node.count());
      return Estimate.ofStored(input.buffer().layout());
    } else if (Scheduler.isAlwaysStored(node)) {
      return Estimate.ofStored(Region.packed(node.kind(), 0, node.shape()));
    }
    boolean scans = isScan(node);
    double cost =
        node.operation() instanceof Op op
            ? op.cost
            : node.operation() instanceof Operation.Source ? SOURCE_COST : scans ? SCAN_COST : 0;
    boolean reduces = node.operation() instanceof Operation.Reduce;
    boolean hasShort = reduces && isUnrolled(node);
    boolean repeats = false;
    Node fold = null;
    Node widest = null;
    for (Node operand : node.operands()) {
      Estimate below = of(operand);
      double share = (double) operand.count() / Math.max(1, node.count());
      cost += reduces ? (below.cost() + 1) * share : below.cost() * Math.min(1, share);
      hasShort |= below.hasShortFold();
      repeats |= below.repeatsShortFold() || (below.hasShortFold() && share < 1);
      fold = better(node, fold, below.fold());
      if (!below.nearest().isEmpty() && (widest == null || operand.count() > widest.count())) {
        widest = operand;
      }
    }
    return new Estimate(
        Math.min(cost, MOST_COST),
        widest == null ? Axes.NONE : nearest(node, widest),
        scans || (reduces && !isUnrolled(node)) ? node : fold,
        hasShort,
        repeats);
  }

  private @Nullable Node better(Node node, @Nullable Node first, @Nullable Node second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    int lead = Integer.compare(fit(node, first), fit(node, second));
    return lead > 0 || (lead == 0 && depth(first) >= depth(second)) ? first : second;
  }

  private int fit(Node node, Node fold) {
    return followsRows(node.shape(), fold) ? 2 : node.count() == rowsOf(fold) ? 1 : 0;
  }

  private Axes nearest(Node node, Node operand) {
    long[] shape = node.shape();
    Axes below = of(operand).nearest();
    Axes longer = Axes.longerThanOne(shape);
    int[] own = IntStream.range(0, shape.length).filter(axis -> longer.has(shape, axis)).toArray();
    Axes found = below.and(longer);
    if (node.operation() instanceof Operation.Rearrange rearrange) {
      found =
          Axes.of(
              shape,
              IntStream.of(own)
                  .filter(
                      axis ->
                          rearrange.moves().get(axis).step() != 0
                              && below.has(operand.shape(), rearrange.moves().get(axis).axis()))
                  .limit(1)
                  .toArray());
    } else if (node.operation() instanceof Operation.Reshape) {
      int after =
          Integer.bitCount(Axes.longerThanOne(operand.shape()).fromEnd() & (below.fromEnd() - 1));
      found = after < own.length ? Axes.of(shape, own[own.length - 1 - after]) : Axes.NONE;
    }
    return found.isEmpty() && own.length > 0 ? Axes.of(shape, own[own.length - 1]) : found;
  }
}
