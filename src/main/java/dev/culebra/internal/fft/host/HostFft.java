package dev.culebra.internal.fft.host;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.fft.spi.FftBackend;
import dev.culebra.internal.fft.spi.Transform;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Transforms one axis at a time, each line in double precision, with the lines shared among cores.
 */
public final class HostFft implements FftBackend {
  /** So that the padded line of a prime length fits a Java array. */
  private static final long LONGEST = 1 << 28;

  private static final int KEPT_LENGTHS = 32;
  private static final long KEPT_BYTES = 64L << 20;

  /** The tables of recent lengths, for all streams. */
  private static final BoundedCache<Integer, Fourier> TABLES =
      new BoundedCache<>(KEPT_LENGTHS, KEPT_BYTES, fourier -> Fourier.byteSize(fourier.n), _ -> {});

  private final HostStream stream;

  public HostFft(HostStream stream) {
    this.stream = stream;
  }

  @Override
  public boolean keepsInput(Kind kind) {
    return kind != Kind.TO_REAL;
  }

  @Override
  public void run(Call call, Transform transform, boolean inverse, long in, long out) {
    if (Collections.max(transform.lengths()) > LONGEST) {
      throw new IllegalArgumentException(
          "the host transforms at most %d points along an axis, not %s"
              .formatted(LONGEST, transform.lengths()));
    }
    Values source = new Values(in, transform.precision());
    Values target = new Values(out, transform.precision());
    int last = transform.lengths().size() - 1;
    List<Lines> passes = new ArrayList<>();
    Values spectrum = transform.kind() == Kind.TO_REAL ? source : target;
    for (int axis = 0; axis < last; axis++) {
      passes.add(lines(transform, axis, Kind.COMPLEX, inverse, spectrum, spectrum));
    }
    passes.add(
        transform.kind() == Kind.TO_REAL ? last : 0,
        lines(transform, last, transform.kind(), inverse, source, target));
    stream.run(
        () -> passes.forEach(pass -> Chunks.share(pass.count, 8 * pass.count * pass.n, pass)));
  }

  private Lines lines(
      Transform transform, int axis, Kind kind, boolean inverse, Values in, Values out) {
    long[] shape = transform.spectrum();
    int n = transform.lengths().get(axis).intValue();
    long stride = Shapes.packedSteps(shape, transform.interleaved() ? transform.batch() : 1)[axis];
    long count = transform.batch() * Shapes.count(shape) / shape[axis];
    Fourier fourier = Fourier.byteSize(n) > KEPT_BYTES ? Fourier.of(n) : TABLES.get(n, Fourier::of);
    return new Lines(fourier, n, stride, count, kind, inverse ? -1 : 1, in, out);
  }

  /** The inverse, with a sign of -1, is the forward transform between two conjugations. */
  private record Lines(
      Fourier fourier, int n, long stride, long count, Kind kind, int sign, Values in, Values out)
      implements Chunks.Range {
    @Override
    public void run(long from, long to) {
      double[] x = new double[fourier.room()];
      double[] spare = new double[x.length];
      for (long line = from; line < to; line++) {
        load(line, x);
        store(fourier.forward(x, spare), line);
      }
    }

    private long start(long line, long length) {
      return line / stride * stride * length + line % stride;
    }

    private void load(long line, double[] x) {
      int stored = kind == Kind.TO_REAL ? n / 2 + 1 : n;
      long start = start(line, stored);
      for (int k = 0; k < stored; k++) {
        long at = start + k * stride;
        x[2 * k] = in.part(kind == Kind.FROM_REAL ? at : 2 * at);
        x[2 * k + 1] = kind == Kind.FROM_REAL ? 0 : sign * in.part(2 * at + 1);
      }
      for (int k = stored; k < n; k++) {
        x[2 * k] = x[2 * (n - k)];
        x[2 * k + 1] = -x[2 * (n - k) + 1];
      }
    }

    private void store(double[] y, long line) {
      int stored = kind == Kind.FROM_REAL ? n / 2 + 1 : n;
      long start = start(line, stored);
      for (int k = 0; k < stored; k++) {
        long at = start + k * stride;
        if (kind == Kind.TO_REAL) {
          out.setPart(at, y[2 * k]);
        } else {
          out.setPart(2 * at, y[2 * k]);
          out.setPart(2 * at + 1, sign * y[2 * k + 1]);
        }
      }
    }
  }
}
