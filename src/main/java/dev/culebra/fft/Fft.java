package dev.culebra.fft;

import dev.culebra.Complex;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.Real;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.fft.Transformer;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A stream's discrete Fourier transforms, of any length, with NumPy's signs and scaling: the
 * forward one is unscaled, and the inverse divides by the number of points.
 *
 * {@snippet :
 * stream.fft().forward(image, spectrum); // along every axis
 * stream.fft().forwardReal(signals, spectra, -1); // along the last; the others are a batch
 * }
 *
 * <p>It belongs to its stream and needs no closing. Any thread may use it. Any view is an operand,
 * and the output may be the input or overlap it; otherwise the input is left as it is. An axis may
 * be negative, to count from the last, and naming none means all.
 *
 * <p>On a GPU, the first transform of each shape and layout makes a plan, which blocks and cannot
 * be captured. Later ones do not block, and can be. Besides what {@link DeviceStream} lists, each
 * throws:
 *
 * <ul>
 *   <li>{@link IllegalArgumentException} if the shapes do not fit, an axis is named twice or has
 *       length 0, or the output is a broadcast view;
 *   <li>{@link IndexOutOfBoundsException} if there is no such axis;
 *   <li>{@link DeviceUnavailableException}, which says what to install, without cuFFT or hipFFT.
 * </ul>
 */
public final class Fft {
  private final DeviceStream stream;

  Fft(DeviceStream stream) {
    this.stream = Objects.requireNonNull(stream, "stream");
  }

  /** Stores the spectrum of a complex array. It blocks only to make a plan. */
  public <T extends Complex<?>> void forward(DeviceArray<T> in, DeviceArray<T> out, int... axes) {
    run(Kind.COMPLEX, false, in, out, axes);
  }

  /** Stores the complex array that has a spectrum. It blocks only to make a plan. */
  public <T extends Complex<?>> void inverse(DeviceArray<T> in, DeviceArray<T> out, int... axes) {
    run(Kind.COMPLEX, true, in, out, axes);
  }

  /**
   * Stores the half of a real array's spectrum that tells the whole. Along the last of the axes,
   * where the signal has n elements, it has n / 2 + 1. It blocks only to make a plan.
   */
  public <R extends Real<R>> void forwardReal(
      DeviceArray<R> signal, DeviceArray<? extends Complex<R>> spectrum, int... axes) {
    run(Kind.FROM_REAL, false, signal, spectrum, axes);
  }

  /**
   * The inverse of {@link #forwardReal}. The signal's shape says whether n is odd. What no real
   * signal's spectrum could have, such as an imaginary mean, is ignored. It blocks only to make a
   * plan.
   */
  public <R extends Real<R>> void inverseReal(
      DeviceArray<? extends Complex<R>> spectrum, DeviceArray<R> signal, int... axes) {
    run(Kind.TO_REAL, true, spectrum, signal, axes);
  }

  private void run(Kind kind, boolean inverse, DeviceArray<?> in, DeviceArray<?> out, int[] named) {
    Region source = Region.of(in);
    Region target = Region.of(out);
    List<Integer> axes =
        kind == Kind.TO_REAL
            ? check(kind, target, source, named)
            : check(kind, source, target, named);
    target.requireWritable();
    try (Job job = Job.queued(stream, (kind == Kind.TO_REAL ? in : out).type())) {
      Call call = job.call();
      call.write(out);
      call.read(in);
      Transformer transformer = new Transformer(job, inverse);
      if (target.count() == 0) {
        return;
      }
      transformer.run(kind, source, target, axes);
    }
  }

  /** {@return the axes, counted from the first} */
  private static List<Integer> check(Kind kind, Region signal, Region spectrum, int[] named) {
    long[] shape = signal.shape();
    IntStream all = named.length == 0 ? IntStream.range(0, shape.length) : IntStream.of(named);
    List<Integer> axes = all.mapToObj(axis -> Shapes.axis(shape, axis)).toList();
    if (Set.copyOf(axes).size() < axes.size()) {
      throw new IllegalArgumentException(Arrays.toString(named) + " names an axis twice");
    } else if (axes.isEmpty() || axes.stream().anyMatch(axis -> shape[axis] == 0)) {
      throw new IllegalArgumentException(
          signal + " has no points to transform along the axes " + axes);
    }
    int last = axes.getLast();
    long[] wanted = kind == Kind.COMPLEX ? shape : Shapes.with(shape, last, shape[last] / 2 + 1);
    Precision precision = Precision.of(spectrum.kind());
    if (!Arrays.equals(wanted, spectrum.shape())
        || !precision.isComplex()
        || signal.kind() != (kind == Kind.COMPLEX ? precision : precision.real()).kind()) {
      throw new IllegalArgumentException(
          "the spectrum of %s along the axes %s is complex with the shape %s, not %s"
              .formatted(signal, axes, Arrays.toString(wanted), spectrum));
    }
    return axes;
  }
}
