package dev.culebra.internal.multigrid;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Maxima;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.util.function.BiConsumer;

/**
 * A vector on its way to the finest matrix's lowest mode. It lasts as long as the job.
 *
 * @param energy its Rayleigh quotient, against the diagonal
 */
record Mode(Smoother level, Values x, double energy) {
  private static final int RELAXING_ROUNDS = 2;
  private static final int INVERSE_STEPS = 3;

  /** {@return what a little smoothing leaves of noise} */
  static Mode ofNoise(Job job, Smoother level) {
    Values x = inverseRoots(job, level, true);
    level.relax(job, 1, x);
    return measured(job, level, x);
  }

  /**
   * {@return a guess at the constant in the unknowns' own units}
   *
   * @param turned whether those may have signs or phases
   */
  static Mode guess(Job job, Smoother level, boolean turned) {
    Values x = inverseRoots(job, level, false);
    Mode other = turned ? relaxed(job, level, Phases.of(job, level.a(), x)) : null;
    Mode plain = relaxed(job, level, x);
    return other != null && other.energy < plain.energy / 2 ? other : plain;
  }

  /** {@return this, after inverse iteration with an approximate inverse from b to x} */
  Mode improved(Job job, BiConsumer<Values, Values> inverse) {
    long n = level.a().all().rows();
    Values next = job.values(n);
    Values b = job.values(n);
    for (int step = 0; step < INVERSE_STEPS; step++) {
      job.run(n, new Weigh(level.a(), step == 0 ? x : next, b));
      inverse.accept(b, next);
      normalise(job, level, next);
    }
    return relaxed(job, level, next);
  }

  private static Values inverseRoots(Job job, Smoother level, boolean noisy) {
    Values x = job.values(level.a().all().rows());
    job.run(level.a().all().rows(), new InvertRoots(level.a(), noisy, x));
    return x;
  }

  private static Mode relaxed(Job job, Smoother level, Values x) {
    level.relax(job, RELAXING_ROUNDS, x);
    normalise(job, level, x);
    return measured(job, level, x);
  }

  private static void normalise(Job job, Smoother level, Values x) {
    long n = level.a().all().rows();
    Maxima norm = Maxima.of(job, 1);
    job.run(n, new RaisePeak(level.a(), x, norm));
    job.run(n, new DivideByPeak(level.a(), norm, job.precision().epsilon(), x));
  }

  private static Mode measured(Job outer, Smoother level, Values x) {
    long n = level.a().all().rows();
    try (Job job = outer.nest()) {
      Values energies = job.values(n);
      Values masses = job.values(n);
      SparseFamily.on(job)
          .relax(job, Relaxation.product(level.a().all(), Values.NONE, x, energies));
      job.run(n, new ListEnergies(level.a(), x, energies, masses));
      return new Mode(level, x, sum(job, energies, n) / sum(job, masses, n));
    }
  }

  private static double sum(Job job, Values terms, long n) {
    Strided parts =
        Strided.packed(
            job.precision().real().kind(),
            terms.address(),
            job.precision().isComplex() ? 2 * n : n,
            1);
    Node sum = Folds.sum(Layouts.view(Region.of(parts)).cast(ElementKind.F64), Axes.ALL);
    return Double.longBitsToDouble(Evaluation.fetch(job.call(), sum));
  }

  @Cpp(
      """
      double size = size_of(a.diagonal(i)), top = noisy ? scramble(scramble(i)) * 0x1p-60 - 1 : 1;
      x[i] = make_scalar(size == 0 ? 0 : (real_t)(top / sqrt(size)));
      """)
  private record InvertRoots(Rows a, boolean noisy, Values x) implements Step {
    @Override
    public void at(long row) {
      double size = a.diagonal(row).abs();
      double top = noisy ? (double) Scramble.of(Scramble.of(row)) * 0x1p-60 - 1 : 1;
      x.set(row, Num.real(size == 0 ? 0 : top / Math.sqrt(size)));
    }
  }

  @Cpp("b[i] = a.diagonal(i) * x[i];\n")
  private record Weigh(Rows a, Values x, Values b) implements Step {
    @Override
    public void at(long row) {
      b.set(row, a.diagonal(row).times(x.get(row)));
    }
  }

  @Cpp("norm.raise(0, size_of(x[i]) * sqrt(size_of(a.diagonal(i))));\n")
  private record RaisePeak(Rows a, Values x, Maxima norm) implements Step {
    @Override
    public void at(long row) {
      norm.raise(0, x.sizeOf(row) * Math.sqrt(a.diagonal(row).abs()));
    }
  }

  /** No element falls below the least share of the peak, so that squares do not underflow. */
  @Cpp(
      """
      double root = sqrt(size_of(a.diagonal(i))), size = size_of(x[i]);
      scalar_t sign = size > 0 ? x[i] / (real_t)size : make_scalar(1);
      x[i] = (real_t)(root == 0 ? 0 : size > 0 ? fmax(size / norm.get(0), least / root) : least / root) * sign;
      """)
  private record DivideByPeak(Rows a, Maxima norm, double least, Values x) implements Step {
    @Override
    public void at(long row) {
      double root = Math.sqrt(a.diagonal(row).abs());
      double size = x.sizeOf(row);
      Num sign = size > 0 ? x.get(row).over(Num.real(size)) : Num.ONE;
      double wanted = size > 0 ? Math.max(size / norm.get(0), least / root) : least / root;
      x.set(row, Num.real(root == 0 ? 0 : wanted).times(sign));
    }
  }

  /** The energies come as the matrix times x. */
  @Cpp(
      """
      energies[i] = make_scalar(real_part(conjugate(a.sign(i) * x[i]) * energies[i]));
      masses[i] = make_scalar((real_t)(size_of(x[i]) * size_of(x[i]) * size_of(a.diagonal(i))));
      """)
  private record ListEnergies(Rows a, Values x, Values energies, Values masses) implements Step {
    @Override
    public void at(long row) {
      energies.set(
          row, Num.real(a.sign(row).times(x.get(row)).conjugate().times(energies.get(row)).re()));
      masses.set(row, Num.real(x.sizeOf(row) * x.sizeOf(row) * a.diagonal(row).abs()));
    }
  }
}
