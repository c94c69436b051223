package dev.culebra.internal.sparse;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.I64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.sparse.spi.SparseBackend.Triangle;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.List;

/**
 * One or two triangular solves in a row, on a private copy of a matrix that can be given new
 * values.
 *
 * <p>An analysis holds state that a solve changes. So each call writes to one buffer, which makes
 * the gate keep them apart, on the host and on the device.
 */
public abstract class Substitution {
  final Csr matrix;
  private final String name;
  private final DeviceBuffer<?> between;

  private List<Triangle> triangles = List.of();
  private boolean usable;

  Substitution(Job job, Csr matrix, String name) {
    this.matrix = matrix;
    this.name = name;
    this.between = job.call().allocate(matrix.owner(), matrix.type(), matrix.rows());
    // A vendor frees what an analysis holds at once, or behind a stream of its choice.
    matrix.owner().awaitOnClose(between);
  }

  public static SparseOperand square(SparseOperand a, String name) {
    if (a.rows() != a.cols()) {
      throw new IllegalArgumentException(name + " needs a square matrix, not " + a);
    }
    return a;
  }

  /** {@return the part of a user's matrix that corresponds to {@link #matrix}} */
  Compressed partOf(Job job, SparseOperand a) {
    return Algebra.rowsOf(job, a);
  }

  /**
   * Turns the user's values, now in {@link #matrix}, into those to solve with.
   *
   * @return the check of the pivots. It waits for the device, so other work is queued before it.
   */
  abstract Runnable prepare(Job job);

  abstract List<Triangle> analyse(Job job, Strided work);

  /** Finishes construction. */
  final Substitution start(Job job) {
    if (matrix.rows() > 0) {
      Runnable check = prepare(job);
      triangles = analyse(job, enter(job.call(), false));
      check.run();
    }
    usable = true;
    matrix.keep(job);
    return this;
  }

  public final Csr matrix() {
    return matrix;
  }

  public final void update(DeviceStream stream, SparseOperand a) {
    try (Job job = Job.blocking(stream, matrix.type(), "giving new values to " + name)) {
      Strided work = enter(job.call(), true);
      a.stored().read(job.call());
      Compressed source = withSamePattern(job, a);
      usable = false;
      job.copy(source.values(), matrix.write(job.call()).values(), source.nnz());
      if (matrix.rows() > 0) {
        Runnable check = prepare(job);
        triangles.forEach(triangle -> triangle.refresh(job, work));
        check.run();
      }
      usable = true;
    }
  }

  private Compressed withSamePattern(Job job, SparseOperand a) {
    Patterns.requireShape(matrix, a, name);
    Compressed given = partOf(job, a);
    Patterns.requireSame(job, matrix.read(job.call()), given, order(), name);
    return given;
  }

  /** {@return for each row of {@link #matrix}, the user's; not present if they are the same} */
  Indices order() {
    return Indices.NONE;
  }

  /** {@return that order, for the user} */
  public final DeviceBuffer<I64> permutation(DeviceStream stream) {
    try (Job job = Job.queued(stream, matrix.type())) {
      enter(job.call(), false);
      DeviceBuffer<I64> result = job.result(I64.TYPE, matrix.rows());
      Indices target = new Indices(job.call().write(result).address(), true);
      if (order().isPresent()) {
        job.copy(order(), 0, target, matrix.rows());
      } else {
        job.countUp(target, matrix.rows());
      }
      return job.finish(result);
    }
  }

  /** Solves for a vector, or for each column of a matrix. */
  public final void solve(DeviceStream stream, DeviceArray<?> b, DeviceArray<?> x) {
    Products.requireFit(SparseOperand.of(matrix), "b", b, "x", x);
    try (Job job = Job.queued(stream, matrix.type())) {
      Strided input = Strided.read(job.call(), b);
      Strided output = Strided.write(job.call(), x);
      boolean inPlace = input.isSameView(output);
      if (!inPlace) {
        Checks.disjoint("x", x, "b", b);
      }
      Strided work = enter(job.call(), false);
      requireUsable();
      if (output.count() > 0) {
        substitute(job, input, output, inPlace, work);
      }
    }
  }

  private void substitute(Job job, Strided b, Strided x, boolean inPlace, Strided work) {
    Strided source = Moves.packed(job.call(), b);
    if (triangles.size() == 2) {
      Strided half = x.cols() == 1 ? work : job.dense(x.rows(), x.cols());
      triangles.getFirst().solve(job, source, half);
      source = half;
    }
    boolean direct = x.isPacked() && (triangles.size() == 2 || !inPlace);
    Strided target = direct ? x : job.dense(x.rows(), x.cols());
    triangles.getLast().solve(job, source, target);
    if (!direct) {
      Moves.copy(job.call(), target, x);
    }
  }

  /** {@return a new matrix with one triangle of the values that are solved with} */
  public final Csr triangle(DeviceStream stream, boolean lower, boolean unitDiagonal) {
    try (Job job = Job.blocking(stream, matrix.type(), "copying a factor")) {
      enter(job.call(), false);
      requireUsable();
      Csr result = Selection.triangle(job, matrix.read(job.call()), lower);
      if (unitDiagonal) {
        job.run(result.rows(), new SetUnitDiagonal(result.write(job.call())));
      }
      return SparseFamily.publish(job, result);
    }
  }

  /** {@return the matrices that it solves with} */
  List<Csr> matrices() {
    return List.of(matrix);
  }

  private Strided enter(Call call, boolean write) {
    for (Csr each : matrices()) {
      Compressed _ = write ? each.write(call) : each.read(call);
    }
    return Strided.write(call, between);
  }

  private void requireUsable() {
    if (!usable) {
      throw new IllegalStateException(
          name + " has no values, since the last that it was given failed; give it others");
    }
  }

  @Cpp("a.values[a.find(i, i)] = make_scalar(1);\n")
  private record SetUnitDiagonal(Compressed a) implements Step {
    @Override
    public void at(long row) {
      a.values().set(a.find(row, row), Num.ONE);
    }
  }
}
