package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.view.Values;
import java.util.stream.Stream;

/**
 * Square systems a x = b, none empty. With no b, x is the inverse; with no x, the determinants are
 * wanted. The x of one that fails is NaN.
 *
 * @param report takes the {@link #position} of each failure
 * @param errorRecord where one is reported as a {@link QueuedError}, or 0
 */
public record Systems(
    long count,
    Stack a,
    Stack b,
    Stack x,
    Products determinants,
    boolean allowsSingular,
    FailedCheck.Report report,
    long errorRecord) {
  /** Why a matrix fails. */
  public enum Fault {
    NOT_FINITE(0),
    ZERO_PIVOT(1),
    SINGULAR(2),
    GROWTH(3);

    public static final int COUNT = 4;

    public final int code;

    Fault(int code) {
      this.code = code;
    }

    public static Fault at(long position) {
      return Stream.of(values())
          .filter(fault -> fault.code == position % COUNT)
          .findAny()
          .orElseThrow();
    }

    public QueuedError queued() {
      return this == NOT_FINITE ? QueuedError.NOT_FINITE : QueuedError.SINGULAR;
    }
  }

  /** Determinants, their signs, and the real logarithms of their magnitudes. */
  public record Products(Values values, Values signs, Values logs) {
    public static final Products NONE = new Products(Values.NONE, Values.NONE, Values.NONE);
  }

  public int order() {
    return (int) a.first().rows();
  }

  public boolean solves() {
    return x.first().isPresent();
  }

  /** The place is a pivot, or an element counted down the columns. */
  public long position(long item, long place, Fault fault) {
    return (item * order() * order() + place) * Fault.COUNT + fault.code;
  }
}
