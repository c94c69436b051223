package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Maxima;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/**
 * Steps of Jacobi's method whose weights make up a Chebyshev polynomial of the fourth kind, which
 * needs only the top of the spectrum. That stays on the device, so graphs see new values.
 *
 * @param scale each row's inverse diagonal, over the spectral radius of D⁻¹A; 0 for a null row
 * @param sizes what each diagonal entry would be if nothing in it had cancelled
 */
record Smoother(Compressed a, Values scale, Values sizes) {
  /** A diagonal entry of at most so many roundings of its size is null. */
  private static final int NOISE = 4;

  private static final int POWER_STEPS = 10;

  /** The power method approaches the radius from below. */
  private static final double MARGIN = 1.1;

  private static final int BOUND = 0;
  private static final int EARLIER = 1;
  private static final int LATER = 2;

  /** {@code above} is the level before, and its restriction to this; null for the finest. */
  void refresh(Job job, @Nullable Smoother above, @Nullable Compressed restriction) {
    long n = a.rows();
    job.run(
        n,
        above == null || restriction == null
            ? new MeasureDiagonal(a, sizes)
            : new RestrictSizes(restriction, above.sizes, sizes));
    Maxima norms = Maxima.of(job, 3);
    Values x = job.values(n);
    Values y = job.values(n);
    job.run(n, new InvertDiagonal(this, NOISE * job.precision().epsilon(), x, norms));
    for (int left = POWER_STEPS; left > 0; left -= 2) {
      SparseFamily.on(job).relax(job, Relaxation.residual(a, scale, Values.NONE, x, y));
      SparseFamily.on(job).relax(job, Relaxation.residual(a, scale, Values.NONE, y, x));
      if (left <= 4) {
        job.run(n, new RaiseNorm(x, norms, left == 4 ? EARLIER : LATER));
      }
    }
    job.run(n, new DivideByRadius(norms, MARGIN, scale));
  }

  /** Takes step {@code step} of {@code degree} from x, which may be absent, into {@code out}. */
  void smooth(Job job, int step, int degree, Values b, Values x, Values out) {
    double root = Math.pow(Math.sin((degree - step) * Math.PI / (2 * degree + 1)), 2);
    SparseFamily.on(job).relax(job, Relaxation.of(a, x, 1 / root, scale, b, x, out));
  }

  @Cpp("sizes[i] = make_scalar((real_t)size_of(a.values[a.find(i, i)]));\n")
  private record MeasureDiagonal(Compressed a, Values sizes) implements Step {
    @Override
    public void at(long row) {
      sizes.set(row, Num.real(a.values().sizeOf(a.find(row, row))));
    }
  }

  @Cpp(
      """
      double sum = 0;
      for (index_t at = r.offsets[i], end = r.offsets[i + 1]; at < end; at++) {
        sum += squared_magnitude(r.values[at]) * real_part(fine[r.columns[at]]);
      }
      sizes[i] = make_scalar((real_t)sum);
      """)
  private record RestrictSizes(Compressed r, Values fine, Values sizes) implements Step {
    @Override
    public void at(long row) {
      double sum = 0;
      for (long at = r.start(row); at < r.end(row); at++) {
        double size = r.values().sizeOf(at);
        sum += size * size * fine.get(r.columns().get(at)).re();
      }
      sizes.set(row, Num.real(sum));
    }
  }

  /** It also finds Gershgorin's bound on the radius, and a start for the power method. */
  @Cpp(
      """
      const Compressed& a = level.a;
      scalar_t entry = a.values[a.find(i, i)];
      bool null = size_of(entry) <= noise * real_part(level.sizes[i]);
      level.scale[i] = null ? make_scalar(0) : make_scalar(1) / entry;
      start[i] = make_scalar((real_t)((scramble(i) >> 45) - 32767.5) / 32768);
      double sum = 0;
      for (index_t at = a.offsets[i], end = a.offsets[i + 1]; at < end; at++) sum += size_of(a.values[at]);
      norms.raise(0, null ? 1 : sum / size_of(entry));
      """)
  private record InvertDiagonal(Smoother level, double noise, Values start, Maxima norms)
      implements Step {
    @Override
    public void at(long row) {
      Compressed a = level.a;
      long diagonal = a.find(row, row);
      boolean isNull = a.values().sizeOf(diagonal) <= noise * level.sizes.get(row).re();
      level.scale.set(row, isNull ? Num.ZERO : Num.ONE.over(a.values().get(diagonal)));
      start.set(row, Num.real(((double) (Scramble.of(row) >> 45) - 32767.5) / 32768));
      double sum = 0;
      for (long at = a.start(row); at < a.end(row); at++) {
        sum += a.values().sizeOf(at);
      }
      norms.raise(BOUND, isNull ? 1 : sum / a.values().sizeOf(diagonal));
    }
  }

  @Cpp("norms.raise(which, size_of(x[i]));\n")
  private record RaiseNorm(Values x, Maxima norms, long which) implements Step {
    @Override
    public void at(long i) {
      norms.raise(which, x.sizeOf(i));
    }
  }

  @Cpp(
      """
      enum { BOUND, EARLIER, LATER };
      double estimate = margin * sqrt(norms.get(LATER) / norms.get(EARLIER));
      scale[i] = scale[i] / (real_t)(estimate >= 1 && estimate < norms.get(BOUND) ? estimate : norms.get(BOUND));
      """)
  private record DivideByRadius(Maxima norms, double margin, Values scale) implements Step {
    @Override
    public void at(long i) {
      double estimate = margin * Math.sqrt(norms.get(LATER) / norms.get(EARLIER));
      double radius = estimate >= 1 && estimate < norms.get(BOUND) ? estimate : norms.get(BOUND);
      scale.set(i, scale.get(i).over(Num.real(radius)));
    }
  }
}
