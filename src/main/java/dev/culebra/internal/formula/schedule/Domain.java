package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The lengths that a kernel loops over. Results that have equal domains can share one. */
record Domain(List<Long> rows, List<Long> elements, Cut cut) {
  /** Whether the rows are so few that each must be cut up. Then no sweep may need a fold. */
  enum Cut {
    NONE,
    /** The parts' reductions are joined afterwards. */
    JOINED,
    /** Each part's scans start from the totals of those before it. */
    CHAINED
  }

  private static final int MOST_UNROLLED = 64;

  /**
   * How a result's axes lie in a domain. Those that are neither elements' nor unrolled are its
   * rows.
   */
  record Placement(Domain domain, Axes elements, Axes unrolled) {
    /** {@return the frames that together cover a shape, in a cluster with this domain} */
    List<Frame> frames(long[] shape, Cluster cluster) {
      List<Frame> frames = new ArrayList<>();
      for (List<Index> positions : Domain.unrolled(unrolled.lengths(shape))) {
        Iterator<Index> fixed = positions.iterator();
        Iterator<Term.Variable> row = cluster.rows().iterator();
        Iterator<Term.Variable> element = cluster.elements().iterator();
        frames.add(
            Frame.of(
                shape,
                axis ->
                    unrolled.has(shape, axis)
                        ? fixed.next()
                        : Index.of((elements.has(shape, axis) ? element : row).next())));
      }
      return frames;
    }
  }

  /** {@return the placement that suits a node, as a result of some shape that it broadcasts to} */
  static Placement of(long[] shape, Estimate estimate, Estimates estimates) {
    Node fold = estimate.fold();
    if (fold != null && estimates.followsRows(shape, fold)) {
      return over(shape, Estimates.axesOf(fold), fold, estimate, estimates);
    }
    return over(
        shape,
        Axes.NONE,
        fold != null && fold.count() == Shapes.count(shape) && !Estimates.isScan(fold)
            ? fold
            : null,
        estimate,
        estimates);
  }

  private static Placement over(
      long[] shape, Axes elements, @Nullable Node fold, Estimate estimate, Estimates estimates) {
    Axes rows = Axes.longerThanOne(shape).and(elements.others());
    Axes unrolled = Axes.NONE;
    for (int axis = shape.length - 1; axis >= 0 && estimate.repeatsShortFold(); axis--) {
      if (rows.has(shape, axis)
          && shape[axis] <= Estimates.SHORT
          && unrolled.count(shape) * shape[axis] <= MOST_UNROLLED) {
        unrolled = unrolled.or(Axes.of(shape, axis));
      }
    }
    List<Long> lengths =
        fold == null ? List.of() : listOf(Estimates.axesOf(fold).lengths(fold.operand(0).shape()));
    return new Placement(
        new Domain(
            listOf(rows.and(unrolled.others()).lengths(shape)),
            lengths,
            fold == null ? Cut.NONE : estimates.cutFor(fold)),
        elements,
        unrolled);
  }

  /** {@return a placement in which some axes are the elements', and nothing is unrolled} */
  static Placement along(long[] shape, Axes elements, Cut cut) {
    Axes longer = Axes.longerThanOne(shape);
    return new Placement(
        new Domain(
            listOf(longer.and(elements.others()).lengths(shape)),
            listOf(elements.lengths(shape)),
            cut),
        elements,
        Axes.NONE);
  }

  static List<Long> listOf(long[] lengths) {
    return LongStream.of(lengths).boxed().toList();
  }

  /** {@return each position on some unrolled axes, row by row} */
  static List<List<Index>> unrolled(long[] lengths) {
    long[] steps = Shapes.packedSteps(lengths, 1);
    return LongStream.range(0, Shapes.count(lengths))
        .mapToObj(
            flat ->
                IntStream.range(0, lengths.length)
                    .mapToObj(
                        axis ->
                            Index.ZERO.plus(
                                Index.of(Term.UNROLLED), flat / steps[axis] % lengths[axis]))
                    .toList())
        .toList();
  }
}
