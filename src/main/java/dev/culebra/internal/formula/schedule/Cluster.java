package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.view.Axes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that share one kernel. Its rows run in parallel. A row's threads share its elements,
 * for the folds of that length and for results of that shape; any other fold is a loop in a thread.
 */
public final class Cluster implements Schedule.Item {
  /** More takes seconds to compile, and more registers than a thread has. */
  private static final int MOST_VALUES = 1500;

  /** Each sweep computes again what led to the ones before, so their text grows as a square. */
  private static final int MOST_ROUNDS = 8;

  /** A loop in a thread may be this long wherever its elements lie. */
  private static final long SHORT_LOOP = 32;

  private static final long LONGEST_LOOP = 4096;

  /** So many threads hide the delays of a longer one. */
  private static final long MANY_THREADS = 1 << 15;

  final int level;

  final Domain.Cut cut;

  private final Estimates estimates;
  private final List<Term.Variable> rows;
  private final List<Term.Variable> elements;
  private final Map<List<Long>, Term.Variable> counters = new HashMap<>();
  private final int[] nesting = new int[Long.SIZE];
  private final List<Term.Variable> variables = new ArrayList<>();
  final List<Root> roots = new ArrayList<>();
  int values;
  private int latestRound;

  /**
   * A node that the kernel writes; of a scatter or a selection of the least, the frame is that of
   * its last operand, and of a loop that of one step.
   *
   * @param results the memory of each result that is wanted, by its number
   * @param isSink whether it is one of those three, and not a value to be stored
   */
  public record Root(Node node, Frame frame, Map<Integer, Buffer> results, boolean isSink) {
    Root(Node node, Frame frame, Buffer target) {
      this(node, frame, Map.of(0, target), false);
    }

    public Buffer target() {
      return Objects.requireNonNull(results.get(0));
    }
  }

  /**
   * How a reduction runs.
   *
   * @param variables those of its loop; none if it is unrolled
   * @param frames its operands', for each element if it is unrolled
   */
  public record Loop(List<Term.Variable> variables, List<Frame> frames) {}

  Cluster(int level, Domain domain, Estimates estimates) {
    this.level = level;
    this.estimates = estimates;
    cut = domain.cut();
    rows = domain.rows().stream().map(this::newVariable).toList();
    elements = domain.elements().stream().map(this::newVariable).toList();
  }

  private Term.Variable newVariable(long size) {
    variables.add(new Term.Variable(variables.size(), size));
    return variables.getLast();
  }

  public List<Term.Variable> rows() {
    return rows;
  }

  public List<Term.Variable> elements() {
    return elements;
  }

  public List<Root> roots() {
    return roots;
  }

  public static long bitsOf(List<Term.Variable> some) {
    long bits = 0;
    for (Term.Variable variable : some) {
      bits |= variable.bit();
    }
    return bits;
  }

  boolean isFull() {
    return values > MOST_VALUES;
  }

  void noteUseOf(Node node) {
    latestRound = Math.max(latestRound, estimates.rounds(node));
  }

  /** {@return whether too many folds, one after another, lie between a node and the roots} */
  boolean isFarAbove(Node node) {
    return estimates.rounds(node) > 0 && latestRound - estimates.rounds(node) >= MOST_ROUNDS;
  }

  boolean isInSweep(Frame frame) {
    return (frame.variables() & bitsOf(elements)) != 0;
  }

  /** {@return how often the kernel computes a value that has this frame} */
  double repetitions(Frame frame) {
    long moving = bitsOf(rows) | frame.variables() | (isInSweep(frame) ? bitsOf(elements) : 0);
    double count = 1;
    for (Term.Variable variable : variables) {
      count *= (moving & variable.bit()) != 0 ? (double) variable.size() : 1;
    }
    return count;
  }

  /** {@return whether a frame visits each of a node's elements in exactly one thread or row} */
  boolean coversOnce(Node node, Frame frame) {
    long used = 0;
    for (int axis = 0; axis < node.shape().length; axis++) {
      for (Term.Variable variable : variables) {
        if (variable.size() == node.shape()[axis] && frame.index(axis).equals(Index.of(variable))) {
          used |= variable.bit();
        }
      }
    }
    return used == (bitsOf(rows) | (isInSweep(frame) ? bitsOf(elements) : 0))
        && repetitions(frame) == (double) node.count();
  }

  /** {@return whether the sweep passes along a scan's axis in order, and along no other of it} */
  boolean canScan(Node scan, Frame frame) {
    if (cut == Domain.Cut.JOINED || elements.size() != 1) {
      return false;
    }
    int along = Estimates.axesOf(scan).first(scan.shape());
    return IntStream.range(0, frame.rank())
        .allMatch(
            axis ->
                axis == along
                    ? frame.index(axis).equals(Index.of(elements.getFirst()))
                    : (frame.index(axis).variables() & ~bitsOf(rows)) == 0);
  }

  /** {@return the loop of a reduction that has a frame here, or null if it would be too slow} */
  public @Nullable Loop loopOf(Node fold, Frame frame) {
    long[] shape = fold.operand(0).shape();
    Axes axes = Estimates.axesOf(fold);
    long[] lengths = axes.lengths(shape);
    if (estimates.isUnrolled(fold)) {
      return new Loop(
          List.of(),
          Domain.unrolled(lengths).stream()
              .map(positions -> frame.widened(shape, axes, positions))
              .toList());
    }
    boolean shared =
        cut != Domain.Cut.CHAINED
            && (frame.variables() & ~bitsOf(rows)) == 0
            && Arrays.equals(lengths, elements.stream().mapToLong(Term.Variable::size).toArray());
    List<Term.Variable> loop =
        shared ? elements : suitsOneThread(fold, frame) ? countersFor(frame, lengths) : null;
    return loop == null
        ? null
        : new Loop(
            loop, List.of(frame.widened(shape, axes, loop.stream().map(Index::of).toList())));
  }

  private boolean suitsOneThread(Node fold, Frame frame) {
    long length = Estimates.lengthOf(fold);
    return length <= SHORT_LOOP
        || (length <= LONGEST_LOOP
            && repetitions(frame) >= MANY_THREADS
            && estimates.of(fold.operand(0)).nearest().and(Estimates.axesOf(fold)).isEmpty());
  }

  /** Loops of one length and depth have one counter, so that they share what they both compute. */
  private @Nullable List<Term.Variable> countersFor(Frame frame, long[] lengths) {
    int depth = 0;
    for (Term.Variable variable : variables) {
      depth =
          Math.max(depth, (frame.variables() & variable.bit()) != 0 ? nesting[variable.id()] : 0);
    }
    List<Term.Variable> loop = new ArrayList<>();
    for (long length : lengths) {
      List<Long> key = List.of((long) ++depth, length);
      if (!counters.containsKey(key) && variables.size() == Long.SIZE) {
        return null;
      }
      loop.add(counters.computeIfAbsent(key, _ -> newVariable(length)));
      nesting[loop.getLast().id()] = depth;
    }
    return loop;
  }
}
