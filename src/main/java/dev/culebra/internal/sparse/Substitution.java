package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.internal.Call;
import dev.culebra.internal.Turnstile;
import dev.culebra.internal.Views;
import dev.culebra.internal.sparse.SparseBackend.Triangle;
import java.util.List;

/**
 * One or two triangular solves in a row, on a private copy of a matrix that can be given new
 * values.
 *
 * <p>An analysis holds state that a solve changes. So a turnstile keeps calls apart on the host,
 * and each writes to one buffer, which makes the gate keep them apart on the device.
 */
public abstract class Substitution {
  final Csr matrix;
  private final String name;
  private final DeviceBuffer<?> between;
  private final Turnstile turnstile = new Turnstile();
  private List<Triangle> triangles = List.of();
  private boolean usable;

  Substitution(Job job, Csr matrix, String name) {
    this.matrix = matrix;
    this.name = name;
    this.between = job.call().allocate(matrix.owner(), matrix.type(), matrix.rows());
  }

  static Operand square(Operand a, String name) {
    if (a.rows() != a.cols()) {
      throw new IllegalArgumentException(name + " needs a square matrix, not " + a);
    }
    return a;
  }

  /** {@return the part of a user's matrix that corresponds to {@link #matrix}} */
  Compressed partOf(Job job, Operand a) {
    return Algebra.rowsOf(job, a);
  }

  /**
   * Turns the user's values, now in {@link #matrix}, into those to solve with.
   *
   * @return the check of the pivots. It waits for the device, so other work is queued before it.
   */
  abstract Runnable prepare(Job job);

  abstract List<Triangle> analyse(Job job, Dense work);

  /** Finishes construction. */
  final void start(Job job) {
    if (matrix.rows() > 0) {
      Runnable check = prepare(job);
      triangles = analyse(job, enter(job.call()));
      check.run();
    }
    usable = true;
    job.keep(matrix);
  }

  public final Csr matrix() {
    return matrix;
  }

  public final void update(DeviceStream stream, Operand a) {
    try (Job job = Job.blocking(stream, matrix.type(), "giving new values to " + name)) {
      Compressed source = withSamePattern(job, a);
      turnstile.enter(job.call());
      try {
        Dense work = enter(job.call());
        usable = false;
        job.copy(source.values(), matrix.write(job.call()).values(), source.nnz());
        if (matrix.rows() > 0) {
          Runnable check = prepare(job);
          triangles.forEach(triangle -> triangle.refresh(job, work));
          check.run();
        }
        usable = true;
      } finally {
        turnstile.leave();
      }
    }
  }

  private Compressed withSamePattern(Job job, Operand a) {
    Compressed own = matrix.read(job.call());
    if (a.rows() != own.rows() || a.cols() != own.cols() || a.stored().type() != matrix.type()) {
      throw new IllegalArgumentException(
          name + " was made for " + Operand.of(matrix) + ", not " + a);
    }
    Compressed given = partOf(job, a);
    long count = Math.max(own.rows(), Math.min(own.nnz(), given.nnz()));
    Fault fault = Fault.find(job, count, report -> new ComparePatterns(own, given, report));
    if (fault != null) {
      throw new IllegalArgumentException(
          name + " was made for another pattern: they first differ in row " + fault.position());
    }
    return given;
  }

  /** Solves for a vector, or for each column of a matrix. */
  public final void solve(DeviceStream stream, DeviceMemory<?> b, DeviceMemory<?> x) {
    Products.requireFit(Operand.of(matrix), "b", b, "x", x);
    try (Job job = Job.queued(stream, matrix.type())) {
      Dense input = Dense.read(job.call(), b);
      Dense output = Dense.write(job.call(), x);
      boolean inPlace = input.isSameView(output);
      if (!inPlace) {
        Views.requireDisjoint("x", x, "b", b);
      }
      turnstile.enter(job.call());
      try {
        Dense work = enter(job.call());
        requireUsable();
        if (output.count() > 0) {
          substitute(job, input, output, inPlace, work);
        }
      } finally {
        turnstile.leave();
      }
    }
  }

  private void substitute(Job job, Dense b, Dense x, boolean inPlace, Dense work) {
    Dense source = Combination.packed(job, b);
    if (triangles.size() == 2) {
      Dense half = x.cols() == 1 ? work : job.dense(x.rows(), x.cols());
      triangles.getFirst().solve(job, source, half);
      source = half;
    }
    boolean direct = x.isPacked() && (triangles.size() == 2 || !inPlace);
    Dense target = direct ? x : job.dense(x.rows(), x.cols());
    triangles.getLast().solve(job, source, target);
    if (!direct) {
      Combination.copy(job, target, x);
    }
  }

  /** {@return a new matrix with one triangle of the values that are solved with} */
  public final Csr triangle(DeviceStream stream, boolean lower, boolean unitDiagonal) {
    try (Job job = Job.blocking(stream, matrix.type(), "copying a factor")) {
      turnstile.enter(job.call());
      try {
        enter(job.call());
        requireUsable();
        Csr result = Selection.triangle(job, matrix.read(job.call()), lower);
        if (unitDiagonal) {
          job.run(result.rows(), new SetUnitDiagonal(result.write(job.call())));
        }
        return job.keep(result);
      } finally {
        turnstile.leave();
      }
    }
  }

  private Dense enter(Call call) {
    call.activate();
    matrix.read(call);
    return Dense.write(call, between);
  }

  private void requireUsable() {
    if (!usable) {
      throw new IllegalStateException(
          name + " has no values, since the last that it was given failed; give it others");
    }
  }

  private record ComparePatterns(Compressed a, Compressed b, Fault.Report report) implements Step {
    @Override
    public void at(long i) {
      if (i < a.rows() && a.end(i) != b.end(i)) {
        report.add(0, i);
      }
      if (i < Math.min(a.nnz(), b.nnz()) && a.columns().get(i) != b.columns().get(i)) {
        report.add(0, a.rowOf(i));
      }
    }
  }

  private record SetUnitDiagonal(Compressed a) implements Step {
    @Override
    public void at(long row) {
      a.values().set(a.find(row, row), Num.ONE);
    }
  }
}
