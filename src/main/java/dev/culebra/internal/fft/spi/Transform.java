package dev.culebra.internal.fft.spi;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Shapes;
import java.util.List;

/**
 * A batch of transforms of packed, row-major arrays.
 *
 * @param precision that of the complex side
 * @param lengths of one to three axes; for a real transform, those of the real side
 * @param interleaved whether the batch is the last axis, not the first; only if complex
 */
public record Transform(
    Kind kind, Precision precision, List<Long> lengths, long batch, boolean interleaved) {
  /** What is transformed into what. A real array's spectrum keeps n / 2 + 1 of its last axis. */
  public enum Kind {
    COMPLEX,
    FROM_REAL,
    TO_REAL
  }

  public Transform withBatch(long count) {
    return new Transform(kind, precision, lengths, count, interleaved);
  }

  /** {@return the lengths of the complex side} */
  public long[] spectrum() {
    long[] all = lengths.stream().mapToLong(Long::longValue).toArray();
    return kind == Kind.COMPLEX ? all : Shapes.with(all, all.length - 1, lengths.getLast() / 2 + 1);
  }

  /** {@return the product of the lengths} */
  public long points() {
    return lengths.stream().reduce(1L, Math::multiplyExact);
  }
}
