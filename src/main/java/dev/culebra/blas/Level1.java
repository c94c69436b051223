package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Operand;
import dev.culebra.internal.blas.Routine;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Routines on vectors. */
abstract sealed class Level1 extends Routines permits Rotations {
  Level1(DeviceStream stream) {
    super(stream);
  }

  /**
   * {@return the index, from 0, of the first element of greatest size, or -1 if there is none} A
   * complex element's size is |re| + |im|. With NaN among them, it is any element's. It blocks.
   */
  public long iamax(DeviceVector<? extends Numeric<?>> x) {
    return index(Routine.IAMAX, x);
  }

  /** Stores what {@link #iamax(DeviceVector)} returns. */
  public void iamax(DeviceVector<? extends Numeric<?>> x, DeviceScalar<I64> result) {
    reduceTo(Routine.IAMAX, x, null, result, I64.TYPE);
  }

  /** {@return the index of the first element of least size, as iamax counts} It blocks. */
  public long iamin(DeviceVector<? extends Numeric<?>> x) {
    return index(Routine.IAMIN, x);
  }

  /** Stores what {@link #iamin(DeviceVector)} returns. */
  public void iamin(DeviceVector<? extends Numeric<?>> x, DeviceScalar<I64> result) {
    reduceTo(Routine.IAMIN, x, null, result, I64.TYPE);
  }

  /** {@return the sum of |re| + |im| over all elements} It blocks. */
  public double asum(DeviceVector<? extends Numeric<?>> x) {
    return reduce(Routine.ASUM, "asum", x, null).re();
  }

  /** Stores what {@link #asum(DeviceVector)} returns. */
  public <R extends Real<R>> void asum(
      DeviceVector<? extends Numeric<R>> x, DeviceScalar<R> result) {
    reduceTo(Routine.ASUM, x, null, result, ElementType.realOf(x.type()));
  }

  /** {@return the Euclidean norm, even where the squares would overflow} It blocks. */
  public double nrm2(DeviceVector<? extends Numeric<?>> x) {
    return reduce(Routine.NRM2, "nrm2", x, null).re();
  }

  /** Stores what {@link #nrm2(DeviceVector)} returns. */
  public <R extends Real<R>> void nrm2(
      DeviceVector<? extends Numeric<R>> x, DeviceScalar<R> result) {
    reduceTo(Routine.NRM2, x, null, result, ElementType.realOf(x.type()));
  }

  /** {@return the sum of x[i] y[i], for real vectors} It blocks. */
  public <R extends Real<R>> double dot(DeviceVector<R> x, DeviceVector<R> y) {
    return dotu(x, y).re();
  }

  /** {@return the sum of x[i] y[i], for real or complex vectors} It blocks. */
  public <T extends Numeric<?>> ComplexValue dotu(DeviceVector<T> x, DeviceVector<T> y) {
    return reduce(Routine.DOT, "dot", x, Objects.requireNonNull(y, "y"));
  }

  /** Stores the sum of x[i] y[i], for real or complex vectors. */
  public <T extends Numeric<?>> void dot(
      DeviceVector<T> x, DeviceVector<T> y, DeviceScalar<T> result) {
    reduceTo(Routine.DOT, x, Objects.requireNonNull(y, "y"), result, x.type());
  }

  /** {@return the sum of conj(x[i]) y[i], for real or complex vectors} It blocks. */
  public <T extends Numeric<?>> ComplexValue dotc(DeviceVector<T> x, DeviceVector<T> y) {
    return reduce(Routine.DOTC, "dotc", x, Objects.requireNonNull(y, "y"));
  }

  /** Stores the sum of conj(x[i]) y[i], for real or complex vectors. */
  public <T extends Numeric<?>> void dotc(
      DeviceVector<T> x, DeviceVector<T> y, DeviceScalar<T> result) {
    reduceTo(Routine.DOTC, x, Objects.requireNonNull(y, "y"), result, x.type());
  }

  private long index(Routine routine, DeviceVector<?> x) {
    try (Invocation in = begin(x)) {
      loadReduction(in, x, null);
      MemorySegment result = in.resultToHost(routine == Routine.IAMAX ? "iamax" : "iamin");
      return runReduction(in, routine) ? result.get(JAVA_LONG, 0) : -1;
    }
  }

  private ComplexValue reduce(
      Routine routine, String name, DeviceVector<?> x, @Nullable DeviceVector<?> y) {
    try (Invocation in = begin(x)) {
      loadReduction(in, x, y);
      in.resultToHost(name);
      runReduction(in, routine);
      return new ComplexValue(in.resultPart(0), in.resultPart(1));
    }
  }

  private void reduceTo(
      Routine routine,
      DeviceVector<?> x,
      @Nullable DeviceVector<?> y,
      DeviceScalar<?> result,
      ElementType<?> resultType) {
    Checks.disjoint("result", result, "x", x);
    if (y != null) {
      Checks.disjoint("result", result, "y", y);
    }
    try (Invocation in = begin(x)) {
      loadReduction(in, x, y);
      in.resultTo(result, resultType);
      if (!runReduction(in, routine)) {
        stream.fill(result, isIndex(routine) ? -1.0 : 0.0);
      }
    }
  }

  private static boolean isIndex(Routine routine) {
    return routine == Routine.IAMAX || routine == Routine.IAMIN;
  }

  private void loadReduction(Invocation in, DeviceVector<?> x, @Nullable DeviceVector<?> y) {
    if (y != null) {
      Checks.sameLength(x, y);
      in.read(args.y, y);
    }
    in.read(args.x, x);
  }

  /** {@return whether there was anything to reduce} */
  final boolean runReduction(Invocation in, Routine routine) {
    if (args.x.isEmpty()) {
      return false;
    }
    // With one vector, BLAS takes a negative increment for no elements at all.
    if (args.x.ld < 0 && isIndex(routine)) {
      Operand forwards = in.temporary(1, args.x.length());
      in.copy(args.x, forwards);
      args.x.set(forwards);
    } else if (args.y.isEmpty()) {
      args.x.ld = Math.abs(args.x.ld);
    }
    in.run(routine);
    return true;
  }

  /** y += alpha x. The two may be the same view. */
  public <T extends Numeric<?>> void axpy(double alpha, DeviceVector<T> x, DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      axpy(in.alpha(alpha), x, y);
    }
  }

  /** y += alpha x. The two may be the same view. */
  public <T extends Numeric<?>> void axpy(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      axpy(in.alpha(alpha), x, y);
    }
  }

  private void axpy(Invocation in, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.sameLength(x, y);
    Checks.sameOrDisjoint("y", y, "x", x);
    in.read(args.x, x);
    in.write(args.y, y);
    runAxpy(in);
  }

  final void runAxpy(Invocation in) {
    if (!args.y.isEmpty() && !args.alpha.is(0)) {
      in.run(Routine.AXPY);
    }
  }

  /** x *= alpha. It always multiplies, so an alpha of 0 leaves NaN and makes it of an infinity. */
  public void scal(double alpha, DeviceVector<? extends Numeric<?>> x) {
    try (Invocation in = begin(x)) {
      in.alpha(alpha).write(args.x, x);
      runScal(in);
    }
  }

  /** x *= alpha. */
  public <T extends Numeric<?>> void scal(Scalar<? super T> alpha, DeviceVector<T> x) {
    scale(alpha, x);
  }

  /** x *= alpha, for a real alpha and complex data. */
  public <R extends Real<R>> void scal(
      DeviceScalar<R> alpha, DeviceVector<? extends Complex<R>> x) {
    scale(alpha, x);
  }

  private void scale(Scalar<?> alpha, DeviceVector<?> x) {
    try (Invocation in = begin(x)) {
      in.alpha(alpha).write(args.x, x);
      runScal(in);
    }
  }

  final void runScal(Invocation in) {
    if (!args.x.isEmpty()) {
      args.x.ld = Math.abs(args.x.ld);
      in.run(Routine.SCAL);
    }
  }

  /** y = x. */
  public <T extends Numeric<?>> void copy(DeviceVector<T> x, DeviceVector<T> y) {
    move(Routine.COPY, x, y);
  }

  /** Exchanges the elements of x and y. */
  public <T extends Numeric<?>> void swap(DeviceVector<T> x, DeviceVector<T> y) {
    move(Routine.SWAP, x, y);
  }

  private void move(Routine routine, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.sameLength(x, y);
    Checks.sameOrDisjoint("y", y, "x", x);
    try (Invocation in = begin(y)) {
      if (routine == Routine.SWAP) {
        in.write(args.x, x);
      } else {
        in.read(args.x, x);
      }
      in.write(args.y, y);
      if (y.length() > 0 && !Checks.sameElements(x, y)) {
        in.run(routine);
      }
    }
  }
}
