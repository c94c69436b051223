package dev.culebra.internal.sparse.direct;

import dev.culebra.sparse.ZeroPivotException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A column for each row, and powers of two by which to scale both. The matched entries are then
 * about 1 and no other is larger, in whatever units the matrix came.
 */
record Matching(int[] columnOf, int[] rowPowers, int[] columnPowers) {
  /** New values may drift so far from that before they are matched anew. */
  static final double MOST_DRIFT = 1024;

  /** {@return the matching of a matrix that should be positive definite} */
  static Matching ofDiagonal(Rows a) {
    int[] powers = new int[a.order()];
    for (int row = 0; row < powers.length; row++) {
      int entry = a.find(row, row);
      if (entry < 0 || a.re(entry) <= 0) {
        throw CholeskyFront.notDefinite(row);
      }
      powers[row] = -Math.getExponent(Math.sqrt(a.re(entry)));
    }
    return new Matching(IntStream.range(0, powers.length).toArray(), powers, powers);
  }

  /** {@return the matching with the greatest product} */
  static Matching of(Rows a) {
    return new Search(a).run();
  }

  /** {@return whether a matrix that has been scaled by this is still led by the matched entries} */
  boolean serves(Rows scaled) {
    for (int row = 0; row < columnOf.length; row++) {
      for (int entry = scaled.offsets()[row]; entry < scaled.offsets()[row + 1]; entry++) {
        double size = scaled.size(entry);
        if (size > MOST_DRIFT
            || (size < 1 / MOST_DRIFT && scaled.columns()[entry] == columnOf[row])) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * The assignment of least cost, by shortest augmenting paths. An entry costs minus its logarithm,
   * and the prices of rows and columns become their scales.
   */
  private static final class Search {
    private static final double NONE = Double.POSITIVE_INFINITY;

    /** Costs are multiples of this, so that their sums are exact and equal entries tie. */
    private static final double GRAIN = 0x1p-4;

    private final Rows a;
    private final double[] costs;
    private final double[] rowPrices;
    private final double[] columnPrices;
    private final int[] columnOf;
    private final int[] rowOf;
    private final int[] reachedFrom;
    private final int[] settled;
    private final NearestFirst open;

    Search(Rows a) {
      this.a = a;
      int n = a.order();
      costs = new double[a.columns().length];
      Arrays.setAll(
          costs, entry -> GRAIN * Math.rint(-Math.log(a.size(entry)) / (Math.log(2) * GRAIN)));
      rowPrices = new double[n];
      columnPrices = new double[n];
      columnOf = new int[n];
      rowOf = new int[n];
      reachedFrom = new int[n];
      settled = new int[n];
      open = new NearestFirst(n);
      Arrays.fill(columnOf, -1);
      Arrays.fill(rowOf, -1);
    }

    Matching run() {
      price();
      for (int row = 0; row < columnOf.length; row++) {
        int diagonal = a.find(row, row);
        if (diagonal >= 0 && slack(row, diagonal) == 0) {
          match(row, row);
        }
      }
      for (int row = 0; row < columnOf.length; row++) {
        if (columnOf[row] < 0) {
          augment(row);
        }
      }
      return new Matching(columnOf, powers(rowPrices), powers(columnPrices));
    }

    private static int[] powers(double[] prices) {
      return Arrays.stream(prices).mapToInt(price -> (int) Math.round(price)).toArray();
    }

    /** Gives each row and column an entry with no slack. */
    private void price() {
      Arrays.fill(rowPrices, NONE);
      Arrays.fill(columnPrices, NONE);
      for (int row = 0; row < columnOf.length; row++) {
        for (int entry = a.offsets()[row]; entry < a.offsets()[row + 1]; entry++) {
          rowPrices[row] = Math.min(rowPrices[row], costs[entry]);
        }
        if (rowPrices[row] == NONE) {
          throw unmatched(row);
        }
        for (int entry = a.offsets()[row]; entry < a.offsets()[row + 1]; entry++) {
          int column = a.columns()[entry];
          columnPrices[column] = Math.min(columnPrices[column], costs[entry] - rowPrices[row]);
        }
      }
    }

    /** It is infinite or NaN for a stored zero. */
    private double slack(int row, int entry) {
      return costs[entry] - rowPrices[row] - columnPrices[a.columns()[entry]];
    }

    private void match(int row, int column) {
      columnOf[row] = column;
      rowOf[column] = row;
    }

    private void augment(int first) {
      double shortest = NONE;
      int end = -1;
      int count = 0;
      double distance = 0;
      for (int row = first; ; ) {
        for (int entry = a.offsets()[row]; entry < a.offsets()[row + 1]; entry++) {
          int column = a.columns()[entry];
          double further = distance + slack(row, entry);
          if (further < shortest && further < open.distance(column)) {
            reachedFrom[column] = row;
            if (rowOf[column] < 0) {
              shortest = further;
              end = column;
            } else {
              open.offer(column, further);
            }
          }
        }
        if (open.nearest() >= shortest) {
          break;
        }
        distance = open.nearest();
        settled[count] = open.take();
        row = rowOf[settled[count++]];
      }
      if (end < 0) {
        throw unmatched(first);
      }
      rowPrices[first] += shortest;
      for (int i = 0; i < count; i++) {
        double gain = shortest - open.distance(settled[i]);
        columnPrices[settled[i]] -= gain;
        rowPrices[rowOf[settled[i]]] += gain;
      }
      open.clear();
      while (end >= 0) {
        int next = columnOf[reachedFrom[end]];
        match(reachedFrom[end], end);
        end = next;
      }
    }

    private static ZeroPivotException unmatched(int row) {
      return new ZeroPivotException(
          row,
          ZeroPivotException.Kind.STRUCTURAL,
          "a sparse LU: the matrix is singular, since too few of its entries are not 0");
    }
  }
}
