package dev.culebra.testing;

import dev.culebra.ComplexValue;
import dev.culebra.ElementType;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A system in other units: its rows and its unknowns are scaled by powers of ten, and some
 * equations are held by a penalty. Its solution, in the first units, stays the same.
 */
public record Units(String name, Plain a, Plain b, Plain solution, double[] columns) {
  /** What is done to a system. */
  public enum Change {
    NONE,
    WHOLE,
    ROWS,
    COLUMNS,
    BOTH,
    SYMMETRIC,
    SYMMETRIC_BLOCKS,
    SIMILAR,
    PENALTY;

    public boolean keepsSymmetry() {
      return this != ROWS && this != COLUMNS && this != BOTH && this != SIMILAR;
    }
  }

  /** The powers run from -{@code digits} to {@code digits}, and a penalty's to twice that. */
  public static Units of(ElementType<?> type, Plain base, Change change, int digits, long seed) {
    Random random = new Random(31 * seed + change.ordinal());
    int m = base.rows();
    int n = base.cols();
    double[] first = powers(random, Math.max(m, n), digits);
    double[] second = powers(random, n, digits);
    IntToDoubleFunction row =
        switch (change) {
          case NONE, COLUMNS, PENALTY -> _ -> 1;
          case WHOLE -> _ -> first[0];
          case SYMMETRIC_BLOCKS -> i -> first[3 * i / m];
          default -> i -> first[i];
        };
    double[] columns = new double[n];
    Arrays.setAll(
        columns,
        j ->
            switch (change) {
              case NONE, ROWS, PENALTY -> 1;
              case WHOLE -> second[0];
              case COLUMNS, BOTH -> second[j];
              case SIMILAR -> 1 / first[j];
              case SYMMETRIC, SYMMETRIC_BLOCKS -> row.applyAsDouble(j);
            });
    Plain held = base;
    for (int k = 0; change == Change.PENALTY && k < 3; k++) {
      int at = random.nextInt(Math.min(m, n));
      held =
          held.with(at, at, new ComplexValue(Math.pow(10, digits + random.nextInt(digits + 1)), 0));
    }
    Plain unscaled = held;
    Plain solution =
        Plain.random(type, n, 1, seed).plus(Plain.of(n, 1, (_, _) -> new ComplexValue(2, 0)));
    Plain product = unscaled.times(solution);
    return new Units(
        "%s, %s, %d digits, seed %d".formatted(type, change, digits, seed),
        Plain.of(m, n, (i, j) -> unscaled.at(i, j).times(row.applyAsDouble(i) * columns[j])),
        Plain.of(m, 1, (i, _) -> product.at(i, 0).times(row.applyAsDouble(i))),
        solution,
        columns);
  }

  private static double[] powers(Random random, int count, int digits) {
    return random
        .ints(count, -digits, digits + 1)
        .mapToDouble(power -> Math.pow(10, power))
        .toArray();
  }

  /** {@return the largest error of an unknown, in the first units, where each is from 1 to 3} */
  public double errorOf(Plain x) {
    return IntStream.range(0, columns.length)
        .mapToDouble(j -> x.at(j, 0).times(columns[j]).minus(solution.at(j, 0)).abs())
        .reduce(0, Math::max);
  }

  /** {@return the five-point Laplacian of a grid, with {@code diagonal} in place of 4} */
  public static Plain grid(int height, int width, double diagonal) {
    return Plain.of(
        height * width,
        height * width,
        (i, j) -> {
          int distance = Math.abs(i / width - j / width) + Math.abs(i % width - j % width);
          return new ComplexValue(distance == 0 ? diagonal : distance == 1 ? -1 : 0, 0);
        });
  }
}
