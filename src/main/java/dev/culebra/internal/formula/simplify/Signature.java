package dev.culebra.internal.formula.simplify;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan depends on: a formula's structure, shapes, steps and overlaps, but no address and
 * no constant. It is the key of the plans' cache, and holds no memory of the user's.
 */
public final class Signature {
  private Object[] labels = new Object[64];
  private long[] numbers = new long[64];
  private int labelCount;
  private int numberCount;
  private int hash;

  void add(Object label) {
    if (labelCount == labels.length) {
      labels = Arrays.copyOf(labels, 4 * labelCount);
    }
    labels[labelCount++] = label;
    hash = 31 * hash + label.hashCode();
  }

  void add(long number) {
    if (numberCount == numbers.length) {
      numbers = Arrays.copyOf(numbers, 4 * numberCount);
    }
    numbers[numberCount++] = number;
    hash = 31 * hash + Long.hashCode(number);
  }

  void addAll(long[] values) {
    add(values.length);
    for (long value : values) {
      add(value);
    }
  }

  public int length() {
    return labelCount + numberCount;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Signature that
        && Arrays.equals(numbers, 0, numberCount, that.numbers, 0, that.numberCount)
        && Arrays.equals(labels, 0, labelCount, that.labels, 0, that.labelCount);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
