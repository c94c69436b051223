package dev.culebra.solve;

import static dev.culebra.internal.krylov.Recurrence.RESIDUAL;
import static dev.culebra.internal.krylov.Recurrence.SOLUTION;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.internal.krylov.Balance;
import dev.culebra.internal.krylov.RowScales;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.SparseMatrix;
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

  /** How much further than the tolerance the plain slope must fall, for the balanced one to. */
  private double slopeAim = 1;

  private @Nullable Balance<T> rows;
  private @Nullable Balance<T> columns;

  /** Whether the last look at the matrix left it open that the residual is only noise. */
  private boolean mayBeNoise = true;

  /** Whether the plain test has been met and has misled. Every later reading is balanced too. */
  private boolean misled;

  /**
   * One iterate's figures.
   *
   * @param norm that of what the engine's residual holds: b − Ax, less any rounding that was
   *     dropped
   * @param residual that of b − Ax, over that of b
   * @param weighted the same, with both weighted by the criterion; or the balanced figure, if that
   *     fails the goal
   * @param slope ‖Aᴴr‖ / (‖A‖ ‖r‖) in least squares, or its balanced figure; otherwise infinite
   * @param hidden whether the plain test is met, and the balanced one is not
   */
  record Reading(double norm, double residual, double weighted, double slope, boolean hidden) {
    double measure() {
      return slope < weighted ? slope : weighted;
    }
  }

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
  private double recompute() {
    a.apply(stream, x, negated);
    blas.axpy(-1, b, negated);
    return blas.nrm2(negated);
  }

  /** {@return the figures of x} It recomputes the residual. */
  Reading read() {
    double norm = recompute();
    boolean hasSlope = shared.settings.isLeastSquares() && norm > 0 && Double.isFinite(norm);
    Reading plain =
        new Reading(
            norm,
            norm / rightHandNorm,
            weigh(negated, norm) / weightedNorm,
            hasSlope ? slope(norm) : Double.POSITIVE_INFINITY,
            false);
    boolean needsBalance =
        (misled || isMet(plain)) && Double.isFinite(norm) && !isPlainEnough(plain);
    return needsBalance ? balanced(plain) : plain;
  }

  private boolean isPlainEnough(Reading plain) {
    boolean even = false;
    if (!misled && plain.weighted <= goal && a instanceof SparseMatrix<T> matrix) {
      RowScales.Glance glance = RowScales.glance(stream, matrix, x);
      mayBeNoise = !(glance.noise() <= MOST_NOISE * rightHandNorm);
      even = glance.spread() <= Balance.LEAST_SLACK;
    }
    // An absolute tolerance is in the user's own units.
    return even || plain.weighted * weightedNorm <= shared.settings.goal().absolute();
  }

  private Reading balanced(Reading plain) {
    Balance<T> rows = rows();
    double weighted = raised(plain.weighted, goal, rows.excess(b, x, negated, goal));
    double slope = plain.slope;
    if (weighted > goal && Double.isFinite(slope)) {
      if (columns == null) {
        columns = new Balance<>(stream, b.type(), a, true);
      }
      a.applyAdjoint(stream, negated, spare);
      slope = raised(slope, tolerance, columns.excessOfGradient(rows, negated, spare, tolerance));
    }
    if (weighted <= goal || slope <= tolerance) {
      return new Reading(plain.norm, plain.residual, weighted, slope, false);
    }
    misled = true;
    mayBeNoise = true;
    slopeAim = slope > plain.slope ? plain.slope / slope : 1;
    rows.dropRounding(negated);
    return new Reading(blas.nrm2(negated), plain.residual, weighted, slope, isMet(plain));
  }

  private Balance<T> rows() {
    if (rows == null) {
      rows = new Balance<>(stream, b.type(), a, false);
    }
    return rows;
  }

  /** {@return whether the last reading is as low as this precision allows} */
  boolean isAtFloor() {
    return !misled && rows().isRounding(x, negated);
  }

  private static double raised(double figure, double bound, double excess) {
    return excess <= 1
        ? figure
        : Math.max(figure, Math.min(excess, 1 / Math.max(bound, Double.MIN_NORMAL)) * bound);
  }

  boolean wasMisled() {
    return misled;
  }

  /** Leaves the residual of the last reading in the engine again. */
  void restore() {
    recompute();
    if (misled && rows != null) {
      rows.dropRounding(negated);
    }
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
    return tolerance * slopeAim * matrixNorm;
  }

  boolean isMet(Reading reading) {
    return reading.weighted <= goal || reading.slope <= tolerance;
  }

  /** {@return 0, unless the last reading meets the goal only by the luck of rounding} */
  double noiseBehind(Reading reading) {
    if (reading.weighted > goal || !mayBeNoise) {
      return 0;
    }
    double noise = nudgedResidual();
    return noise > Math.max(goal, reading.residual) + MOST_NOISE ? noise : 0;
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
