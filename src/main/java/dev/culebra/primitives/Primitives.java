package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import java.util.Objects;
import java.util.function.BinaryOperator;

/**
 * Parallel algorithms on one stream: kernels of our own or the vendor's on a GPU, and plain Java on
 * the host.
 *
 * {@snippet :
 * Primitives p = stream.primitives();
 * p.sortPairs(keys, values, Order.DESCENDING);
 * p.inclusiveScan(values, (a, b) -> a.max(b), values);
 * long kept = p.select(values, v -> v.abs().greaterThan(0.5), out);
 * }
 *
 * <p>Arguments come as inputs, then the lambda, then outputs. The methods are described family by
 * family, in the interfaces of this class. These rules hold for all of them:
 *
 * <ul>
 *   <li>A method that returns a value waits for the stream, and cannot be captured in a graph. One
 *       that returns nothing only queues work, unless it says that it checks its input. Any may
 *       throw what {@link DeviceStream} lists.
 *   <li>Empty input is legal. A wrong length throws {@link IllegalArgumentException} before
 *       anything is written, as does an overlap, except that "in place" allows an output to be the
 *       same view as an input.
 *   <li>Keys are ordered, and are equal, as {@link Double#compare} has it.
 *   <li>Elements that are only moved may be of any type. Only gather and scatter move {@code C128};
 *       the others throw {@link IllegalArgumentException} for it.
 *   <li>On a GPU, the first use of an algorithm on a type compiles it, which takes about a second
 *       and is cached on disk. See {@link #warmUp}.
 * </ul>
 *
 * <p>This object owns nothing and needs no closing. Any thread may use it.
 */
public final class Primitives
    implements Transforms, Reductions, Scans, Sorts, Selections, Searches, Evaluations {
  private final DeviceStream stream;

  /**
   * Makes a stream's routines.
   *
   * @deprecated {@link DeviceStream#primitives()} gives them without making anything
   */
  @Deprecated
  public Primitives(DeviceStream stream) {
    this.stream = Objects.requireNonNull(stream, "stream");
  }

  @Override
  public DeviceStream stream() {
    return stream;
  }

  /**
   * {@return the segments between {@code offsets}} Segment k runs from {@code offsets[k]} to before
   * {@code offsets[k + 1]}, as a row of a CSR matrix does, and may be empty. It blocks, to check
   * them.
   *
   * @throws IllegalArgumentException unless the offsets start at 0 and never fall
   * @throws IllegalStateException if the stream is capturing
   */
  public Segments segments(DeviceVector<? extends Integral> offsets) {
    try (Work work = new Work(stream)) {
      return Segments.of(work, offsets);
    }
  }

  /**
   * Compiles {@link #reduce} and the scans for an operator now, so that no later call has to. It
   * blocks, for about ten seconds where nvcc or hipcc is installed and has not built them before.
   *
   * @throws dev.culebra.CompilationException if the operator's C++ source does not compile
   */
  public <T extends Ordered> void warmUp(ElementType<T> type, BinaryOperator<Expr<T>> operator) {
    try (DeviceBuffer<T> sample = stream.zeros(type, 2)) {
      warmUp(
          () -> {
            inclusiveScan(sample, operator, sample);
            reduce(sample, 1, operator);
          });
    }
  }

  /**
   * Runs {@code calls}, and waits for the vendor's tuned form of each primitive that they call on
   * this stream, where nvcc or hipcc is installed. Two elements are enough for each. It blocks, as
   * do other threads' calls on this stream meanwhile.
   *
   * @throws dev.culebra.CompilationException if the compiler fails
   */
  public void warmUp(Runnable calls) {
    try (Work work = new Work(stream)) {
      work.backend.warmUp(() -> work.call.enclose(calls));
    }
  }
}
