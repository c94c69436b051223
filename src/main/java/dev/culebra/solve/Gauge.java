package dev.culebra.solve;

import static dev.culebra.internal.krylov.Recurrence.RESIDUAL;
import static dev.culebra.internal.krylov.Recurrence.SOLUTION;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.internal.krylov.RowScales;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.SparseMatrix;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Judges the iterates of one solve by their true residuals. */
final class Gauge<T extends Numeric<?>> {
  /** A residual means nothing once merely rounding x changes it by this much of b. */
  private static final double MOST_NOISE = 0.01;

  /** Any factor that rounds. */
  private static final double NUDGE = 0.7;

  private static final int POWER_STEPS = 4;

  /** The bound on the weighted residual, from the relative and the absolute tolerance. */
  final double goal;

  private final DeviceStream stream;
  private final Blas blas;
  private final LinearOperator<T> a;
  private final Workspace<T> shared;
  private final DeviceVector<T> b;
  private final DeviceVector<T> x;
  private final DeviceBuffer<T> negated;
  private final DeviceBuffer<T> spare;
  private final double tolerance;
  private final double rightHandNorm;
  private final double weightedNorm;
  private double matrixNorm;

  /**
   * One iterate's figures.
   *
   * @param norm that of b − Ax
   * @param residual the same, over that of b
   * @param weighted the same, with both weighted by the criterion
   * @param slope ‖Aᴴr‖ / (‖A‖ ‖r‖) in least squares, and otherwise infinite
   */
  record Reading(double norm, double residual, double weighted, double slope) {
    double measure() {
      return slope < weighted ? slope : weighted;
    }
  }

  /** Why a small residual may mislead: {@code noise} is 0 unless it means nothing at all. */
  record Doubt(double noise, @Nullable String warning) {}

  Gauge(Workspace<T> shared, DeviceVector<T> b, DeviceVector<T> x, double rightHandNorm) {
    this.shared = shared;
    this.stream = shared.stream;
    this.blas = stream.blas();
    this.a = shared.a;
    this.b = b;
    this.x = x;
    this.rightHandNorm = rightHandNorm;
    negated = shared.engine(b.type()).vector(RESIDUAL).slice(0, a.rows());
    spare = shared.engine(b.type()).vector(SOLUTION).slice(0, a.cols());
    tolerance = Settings.toleranceFor(b.type(), shared.settings.goal().tolerance());
    weightedNorm = weigh(b, rightHandNorm);
    goal =
        Math.max(
            tolerance, weightedNorm > 0 ? shared.settings.goal().absolute() / weightedNorm : 0);
  }

  private double weigh(DeviceVector<T> vector, double norm) {
    Criterion criterion = shared.settings.goal().criterion();
    if (criterion == Criterion.SCALED) {
      RowScales.divide(stream, (SparseMatrix<T>) a, vector, spare);
    } else if (criterion == Criterion.PRECONDITIONED && shared.preconditioner != null) {
      shared.preconditioner.apply(stream, vector, spare);
    } else {
      return norm;
    }
    return blas.nrm2(spare);
  }

  /** Leaves Ax − b in the engine's residual. */
  double recompute() {
    a.apply(stream, x, negated);
    blas.axpy(-1, b, negated);
    return blas.nrm2(negated);
  }

  /** {@return the figures of x} It recomputes the residual. */
  Reading read() {
    double norm = recompute();
    boolean hasSlope = shared.settings.isLeastSquares() && norm > 0 && Double.isFinite(norm);
    return new Reading(
        norm,
        norm / rightHandNorm,
        weigh(negated, norm) / weightedNorm,
        hasSlope ? slope(norm) : Double.POSITIVE_INFINITY);
  }

  private double slope(double norm) {
    a.applyAdjoint(stream, negated, spare);
    double gradient = blas.nrm2(spare);
    if (matrixNorm == 0 && gradient > 0) {
      estimateNorm();
    }
    return gradient == 0 ? 0 : gradient / norm / matrixNorm;
  }

  /** The power method errs low, which makes the test stricter. */
  private void estimateNorm() {
    try (DeviceBuffer<T> image = stream.allocate(b.type(), a.rows())) {
      for (int step = 0; step < POWER_STEPS; step++) {
        blas.scal(1 / blas.nrm2(spare), spare);
        a.apply(stream, spare, image);
        matrixNorm = blas.nrm2(image);
        blas.scal(1 / matrixNorm, image);
        a.applyAdjoint(stream, image, spare);
      }
    }
  }

  /** {@return the ‖Aᴴr‖ / ‖r‖ that meets the tolerance} */
  double slopeGoal() {
    return tolerance * matrixNorm;
  }

  boolean isMet(Reading reading) {
    return reading.weighted <= goal || reading.slope <= tolerance;
  }

  /** Looks twice at the last reading, which meets the goal. */
  Doubt doubt(Reading reading) {
    if (reading.weighted > goal) {
      return new Doubt(0, null);
    }
    String warning = null;
    if (a instanceof SparseMatrix<T> matrix) {
      RowScales.Audit audit = RowScales.audit(stream, matrix, b, x, negated);
      if (shared.settings.goal().criterion() == Criterion.RESIDUAL
          && audit.scaledResidual() > Math.max(Math.sqrt(goal), 100 * goal)) {
        warning =
            String.format(
                Locale.ROOT,
                "the rows differ so much in scale that x may be far off: with each divided by its largest entry, the residual is %.2g",
                audit.scaledResidual());
      }
      if (audit.noise() <= MOST_NOISE * rightHandNorm) {
        return new Doubt(0, warning);
      }
    }
    double noise = nudgedResidual();
    return new Doubt(noise > Math.max(goal, reading.residual) + MOST_NOISE ? noise : 0, warning);
  }

  /** Scaling x and b alike changes the residual only by the roundings of x and of the product. */
  private double nudgedResidual() {
    stream.copy(x, spare);
    blas.scal(NUDGE, spare);
    a.apply(stream, spare, negated);
    blas.axpy(-NUDGE, b, negated);
    return blas.nrm2(negated) / rightHandNorm;
  }
}
