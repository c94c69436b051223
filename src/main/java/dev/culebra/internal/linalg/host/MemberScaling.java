package dev.culebra.internal.linalg.host;

import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.linalg.spi.Tolerances;
import java.util.Arrays;

/**
 * The powers of two by which the rows and columns of one matrix of a stack are divided. As for a
 * matrix alone, uneven ones come from Sinkhorn's iteration, in which a column gathers speed.
 */
final class MemberScaling {
  private static final double LARGEST = 0x1p1022;

  final int[] rows;
  final int[] columns;

  /** The binary exponent of the most by which it changes the ratio of two elements. */
  int spread;

  /** That of the scaled matrix's largest element. */
  int top;

  private final int n;
  private final int safe;
  private final double[] rowWeights;
  private final double[] columnWeights;
  private final double[] speeds;

  MemberScaling(int n, Precision precision) {
    this.n = n;
    safe = Tolerances.safeExponent(precision);
    rows = new int[n];
    columns = new int[n];
    rowWeights = new double[n];
    columnWeights = new double[n];
    speeds = new double[n];
  }

  static Num shifted(Num value, int power) {
    return power == 0
        ? value
        : new Num(Math.scalb(value.re(), power), Math.scalb(value.im(), power));
  }

  private static int extreme(int[] powers, int sign) {
    int most = Integer.MIN_VALUE;
    for (int power : powers) {
      most = Math.max(most, sign * power);
    }
    return sign * most;
  }

  private static int spreadOf(int[] powers) {
    return extreme(powers, 1) - extreme(powers, -1);
  }

  /** Finds those of a finite matrix, and divides it by them. */
  void equilibrate(Columns a) {
    for (int i = 0; i < n; i++) {
      double row = 0;
      double column = 0;
      for (int j = 0; j < n; j++) {
        row = a.size(i, j) > row ? a.size(i, j) : row;
        column = a.size(j, i) > column ? a.size(j, i) : column;
      }
      rows[i] = Tolerances.exponent(row);
      columns[i] = Tolerances.exponent(column);
    }
    top = extreme(columns, 1);
    if (Math.max(spreadOf(rows), spreadOf(columns)) <= Tolerances.EVEN
        && top < safe
        && extreme(columns, -1) > -safe) {
      Arrays.fill(rows, 0);
      Arrays.fill(columns, 0);
      spread = 0;
      return;
    }
    Arrays.fill(columnWeights, 1);
    Arrays.fill(speeds, 1);
    int sweeps = Math.clamp((spreadOf(rows) + spreadOf(columns)) / 2, 2, Tolerances.MOST_SWEEPS);
    boolean moving = true;
    for (int sweep = 1; moving && sweep <= sweeps; sweep++) {
      moving = balance(a, sweep > 2);
    }
    top = 0;
    spread = spreadOf(rows) + spreadOf(columns);
    int middle = (extreme(columns, 1) + extreme(columns, -1)) / 2;
    Arrays.setAll(rows, i -> rows[i] + middle);
    Arrays.setAll(columns, j -> columns[j] - middle);
    for (int j = 0; j < n; j++) {
      for (int i = 0; i < n; i++) {
        a.set(i, j, shifted(a.get(i, j), -rows[i] - columns[j]));
      }
    }
  }

  /** Makes one sweep. {@return whether any column's sum was far off} */
  private boolean balance(Columns a, boolean gathering) {
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++) {
        sum += a.size(i, j) * columnWeights[j];
      }
      sum = sum > 0 ? Math.clamp(sum, 1 / LARGEST, LARGEST) : 1;
      rowWeights[i] = 1 / sum;
      rows[i] = Tolerances.exponent(sum);
    }
    boolean moving = false;
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int i = 0; i < n; i++) {
        sum += a.size(i, j) * rowWeights[i];
      }
      sum = Math.min(sum, LARGEST);
      columns[j] = Tolerances.exponent(sum);
      double step = sum > 0 ? sum * columnWeights[j] : 1;
      boolean sameWay = gathering && (step - 1) * (speeds[j] - 1) > 0;
      double momentum =
          Math.clamp(speeds[j], 1 / Tolerances.MOST_MOMENTUM, Tolerances.MOST_MOMENTUM);
      speeds[j] = step * (sameWay ? momentum : 1);
      columnWeights[j] = Math.clamp(columnWeights[j] / speeds[j], 1 / LARGEST, LARGEST);
      moving |= step > Tolerances.SETTLED || step < 1 / Tolerances.SETTLED;
    }
    return moving;
  }
}
