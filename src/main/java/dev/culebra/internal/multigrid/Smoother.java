package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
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
record Smoother(Rows a, Values scale, Values sizes) {
  /** A diagonal entry of at most so many roundings of its size is null. */
  private static final int NOISE = 4;

  private static final int POWER_STEPS = 10;

  /** The power method approaches the radius from below. */
  private static final double MARGIN = 1.1;

  private static final int RELAXING_DEGREE = 3;

  private static final int BOUND = 0;
  private static final int EARLIER = 1;
  private static final int LATER = 2;

  /** It still needs {@link #refresh}. */
  static Smoother of(Job job, Owner owner, Compressed a) {
    return new Smoother(Rows.of(a), job.values(owner, a.rows()), job.values(owner, a.rows()));
  }

  /** {@code above} is the level before, and its restriction to this; null for the finest. */
  void refresh(Job job, @Nullable Smoother above, @Nullable Compressed restriction) {
    long n = a.all().rows();
    if (above == null || restriction == null) {
      job.run(n, new MeasureDiagonal(a, sizes));
    } else {
      Compressed squares = restriction.withValues(job.values(restriction.nnz()));
      job.run(squares.nnz(), new Square(restriction.values(), squares.values()));
      SparseFamily.on(job).relax(job, Relaxation.product(squares, Values.NONE, above.sizes, sizes));
    }
    Maxima norms = Maxima.of(job, 3);
    Values x = job.values(n);
    Values y = job.values(n);
    job.run(n, new InvertDiagonal(this, NOISE * job.precision().epsilon(), x, norms));
    for (int left = POWER_STEPS; left > 0; left -= 2) {
      SparseFamily.on(job).relax(job, Relaxation.residual(a.all(), scale, Values.NONE, x, y));
      SparseFamily.on(job).relax(job, Relaxation.residual(a.all(), scale, Values.NONE, y, x));
      if (left <= 4) {
        job.run(n, new RaiseNorm(x, scale, norms, left == 4 ? EARLIER : LATER));
      }
    }
    job.run(n, new DivideByRadius(norms, MARGIN, scale));
  }

  /** Takes step {@code step} of {@code degree} from x, which may be absent, into {@code out}. */
  void smooth(Job job, int step, int degree, Values b, Values x, Values out) {
    double root = Math.pow(Math.sin((degree - step) * Math.PI / (2 * degree + 1)), 2);
    SparseFamily.on(job).relax(job, Relaxation.of(a.all(), x, 1 / root, scale, b, x, out));
  }

  /** Takes rounds of steps towards a x = 0, which leave only what is smooth in x. */
  void relax(Job job, int rounds, Values x) {
    Values[] turns = {x, job.values(a.all().rows())};
    for (int step = 0; step < rounds * 2 * RELAXING_DEGREE; step++) {
      smooth(
          job,
          step % RELAXING_DEGREE,
          RELAXING_DEGREE,
          Values.NONE,
          turns[step % 2],
          turns[1 - step % 2]);
    }
  }

  /** A long row's diagonal entry is a long sum, whose roundings add up like a random walk. */
  @Cpp(
      "sizes[i] = make_scalar((real_t)(size_of(a.diagonal(i)) * fmax(1.0, sqrt((a.all.offsets[i + 1] - a.all.offsets[i]) / 32.0))));\n")
  private record MeasureDiagonal(Rows a, Values sizes) implements Step {
    @Override
    public void at(long row) {
      double roundings = Math.sqrt((double) (a.all().end(row) - a.all().start(row)) / 32);
      sizes.set(row, Num.real(a.diagonal(row).abs() * Math.max(1, roundings)));
    }
  }

  @Cpp("squares[i] = make_scalar(squared_magnitude(values[i]));\n")
  private record Square(Values values, Values squares) implements Step {
    @Override
    public void at(long i) {
      squares.set(i, Num.real(values.sizeOf(i) * values.sizeOf(i)));
    }
  }

  /**
   * It also finds Gershgorin's bound on the radius, which a hub makes infinite, and a start for the
   * power method.
   */
  @Cpp(
      """
      const Compressed& a = level.a.all;
      const scalar_t entry = level.a.diagonal(i);
      const bool null = size_of(entry) <= noise * real_part(level.sizes[i]), hub = level.a.is_hub(i);
      level.scale[i] = null ? make_scalar(0) : make_scalar(1) / entry;
      start[i] = make_scalar(null ? 0 : (real_t)(((scramble(i) >> 45) - 32767.5) / 32768 / sqrt(size_of(entry))));
      double sum = 0;
      for (index_t at = a.offsets[i], end = hub ? 0 : a.offsets[i + 1]; at < end; at++) sum += size_of(a.values[at]);
      norms.raise(0, null ? 1 : hub ? __longlong_as_double(0x7ff0000000000000LL) : sum / size_of(entry));
      """)
  private record InvertDiagonal(Smoother level, double noise, Values start, Maxima norms)
      implements Step {
    @Override
    public void at(long row) {
      Compressed a = level.a.all();
      Num entry = level.a.diagonal(row);
      boolean isNull = entry.abs() <= noise * level.sizes.get(row).re();
      boolean hub = level.a.isHub(row);
      level.scale.set(row, isNull ? Num.ZERO : Num.ONE.over(entry));
      double draw = ((double) (Scramble.of(row) >> 45) - 32767.5) / 32768;
      start.set(row, Num.real(isNull ? 0 : draw / Math.sqrt(entry.abs())));
      double sum = 0;
      for (long at = a.start(row), end = hub ? 0 : a.end(row); at < end; at++) {
        sum += a.values().sizeOf(at);
      }
      norms.raise(BOUND, isNull ? 1 : hub ? Double.POSITIVE_INFINITY : sum / entry.abs());
    }
  }

  /** The norm does not depend on the unknowns' units. */
  @Cpp("if (!is_zero(scale[i])) norms.raise(which, size_of(x[i]) / sqrt(size_of(scale[i])));\n")
  private record RaiseNorm(Values x, Values scale, Maxima norms, long which) implements Step {
    @Override
    public void at(long i) {
      if (!scale.get(i).isZero()) {
        norms.raise(which, x.sizeOf(i) / Math.sqrt(scale.sizeOf(i)));
      }
    }
  }

  @Cpp(
      """
      enum { BOUND, EARLIER, LATER };
      double estimate = margin * sqrt(norms.get(LATER) / norms.get(EARLIER));
      scale[i] = scale[i] / (real_t)fmin(estimate > margin ? estimate : margin, norms.get(BOUND));
      """)
  private record DivideByRadius(Maxima norms, double margin, Values scale) implements Step {
    @Override
    public void at(long i) {
      double estimate = margin * Math.sqrt(norms.get(LATER) / norms.get(EARLIER));
      double radius = Math.min(estimate > margin ? estimate : margin, norms.get(BOUND));
      scale.set(i, scale.get(i).over(Num.real(radius)));
    }
  }
}
