package dev.culebra.internal.core;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What queued work can find wrong. It cannot throw, so it writes a record of two words: the code,
 * with one more than any limit above it, and the number at fault.
 */
public enum QueuedError {
  INDEX(1),
  GROUP(2),
  DIVISION(3),
  REMAINDER(4),
  SUM(5),
  EDGES(6),
  PRODUCT(7),
  SAMPLE(8),
  SINGULAR(20),
  NOT_FINITE(21);

  public static final int CODE_BITS = 8;
  static final int RECORD_BYTES = 2 * Long.BYTES;

  public final int code;

  QueuedError(int code) {
    this.code = code;
  }

  /** {@return a record's first word} */
  public long withLimit(long limit) {
    return (limit + 1) << CODE_BITS | code;
  }

  /** Fills a record, unless it is full, as {@code op_report} in {@code operations.h} does. */
  public static void report(long record, long first, long number) {
    if (ALL.get(JAVA_LONG, record) == 0) {
      fill(record, first, number);
    }
  }

  private static synchronized void fill(long record, long first, long number) {
    if (ALL.get(JAVA_LONG, record) == 0) {
      ALL.set(JAVA_LONG, record + Long.BYTES, number);
      ALL.set(JAVA_LONG, record, first);
    }
  }

  /** {@return what a record holds} It is empty afterwards. */
  static synchronized @Nullable RuntimeException take(long record) {
    long first = ALL.get(JAVA_LONG, record);
    if (first == 0) {
      return null;
    }
    long number = ALL.get(JAVA_LONG, record + Long.BYTES);
    ALL.set(JAVA_LONG, record, 0);
    return Stream.of(values())
        .filter(error -> error.code == (byte) first)
        .findAny()
        .orElseThrow()
        .describe(number, (first >>> CODE_BITS) - 1);
  }

  private RuntimeException describe(long number, long limit) {
    String range = limit < 0 ? "" : " for a length of " + limit;
    return switch (this) {
      case INDEX ->
          new IndexOutOfBoundsException(
              "take: the index %d is out of range%s; a third argument gives a value for such an index"
                  .formatted(number, range));
      case GROUP ->
          new IndexOutOfBoundsException(
              "aggregateByIndex: the index %d is out of range%s; a negative one leaves its row out"
                  .formatted(number, range));
      case DIVISION ->
          new ArithmeticException("dividedBy: the integer " + number + " is divided by zero");
      case REMAINDER ->
          new ArithmeticException("remainder: the integer " + number + " is divided by zero");
      case SUM, PRODUCT ->
          new ArithmeticException(
              "%s: %d does not fit %s; cast to a wider one"
                  .formatted(
                      name().toLowerCase(Locale.ROOT),
                      number,
                      limit < 0 ? "its type" : "a type that ends at " + limit));
      case SAMPLE ->
          new IllegalArgumentException(
              "histogram: sample " + number + " is infinite or NaN, so no range holds it");
      case EDGES ->
          new IllegalArgumentException(
              "histogram: edges must ascend, but do not from position %d to %d"
                  .formatted(number, number + 1));
      case SINGULAR ->
          new ArithmeticException(
              "solve: matrix %d of the batch is singular to working precision".formatted(number));
      case NOT_FINITE ->
          new ArithmeticException(
              "solve: matrix %d of the batch has an infinity or NaN".formatted(number));
    };
  }
}
