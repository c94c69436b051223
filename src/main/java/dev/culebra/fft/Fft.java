package dev.culebra.fft;

import dev.culebra.Complex;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.Element;
import dev.culebra.ElementType;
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
 * <p>A form that returns an array makes a new one, stored row by row, which the stream or {@link
 * dev.culebra.Scope} owns.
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

  /** {@return the spectrum of a complex array} It blocks only to make a plan. */
  public <T extends Complex<?>> DeviceArray<T> forward(DeviceArray<T> in, int... axes) {
    return allocating(Kind.COMPLEX, false, in, in.type(), in.shape(), axes);
  }

  /** {@return the complex array that has a spectrum} It blocks only to make a plan. */
  public <T extends Complex<?>> DeviceArray<T> inverse(DeviceArray<T> in, int... axes) {
    return allocating(Kind.COMPLEX, true, in, in.type(), in.shape(), axes);
  }

  /**
   * {@return the half of a real array's spectrum, in the complex type of its precision} It blocks
   * only to make a plan.
   */
  public <R extends Real<R>, C extends Complex<R>> DeviceArray<C> forwardReal(
      DeviceArray<R> signal, ElementType<C> type, int... axes) {
    long[] shape = signal.shape();
    int last = lastAxis(shape, axes);
    return allocating(
        Kind.FROM_REAL, false, signal, type, Shapes.with(shape, last, shape[last] / 2 + 1), axes);
  }

  /**
   * {@return the real array that has a half spectrum} It blocks only to make a plan.
   *
   * @param length the signal's, along the last of the axes
   */
  public <R extends Real<R>> DeviceArray<R> inverseReal(
      DeviceArray<? extends Complex<R>> spectrum, long length, int... axes) {
    long[] shape = spectrum.shape();
    int last = lastAxis(shape, axes);
    if (length < 1 || length / 2 + 1 != shape[last]) {
      throw new IllegalArgumentException(
          "no signal of length %d has a half spectrum of %d elements"
              .formatted(length, shape[last]));
    }
    return allocating(
        Kind.TO_REAL,
        true,
        spectrum,
        ElementType.realOf(spectrum.type()),
        Shapes.with(shape, last, length),
        axes);
  }

  private static int lastAxis(long[] shape, int[] named) {
    return Shapes.axis(shape, named.length == 0 ? -1 : named[named.length - 1]);
  }

  private <T extends Element> DeviceArray<T> allocating(
      Kind kind,
      boolean inverse,
      DeviceArray<?> in,
      ElementType<T> type,
      long[] shape,
      int[] axes) {
    try (Job job = Job.queued(stream, type)) {
      DeviceArray<T> out = job.result(type, Shapes.count(shape)).asArray(shape);
      run(kind, inverse, in, out, axes);
      return job.finish(out);
    }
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
