package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** One level, and through it all that are coarser. Its arrays belong to the hierarchy's owner. */
final class Level {
  final Compressed a;
  final Smoother smoother;
  private final Values spare;
  private final @Nullable CoarseInverse inverse;
  private final @Nullable Descent descent;

  /** {@code b} and {@code x} are the next level's right-hand side and solution. */
  private record Descent(Transfer transfer, Level next, Values b, Values x) {}

  /** Builds the coarser levels too. The smoother is ready. */
  Level(Job job, Owner owner, Smoother smoother, NearNullSpace space, Coarsening coarsening) {
    this.smoother = smoother;
    a = smoother.a().all();
    spare = job.values(owner, a.rows());
    inverse = a.rows() <= CoarseInverse.LARGEST ? CoarseInverse.of(job, owner, smoother) : null;
    Transfer transfer = inverse == null ? coarsening.transfer(job, owner, smoother, space) : null;
    if (transfer == null) {
      descent = null;
      return;
    }
    Smoother below = Smoother.of(job, owner, transfer.coarse());
    try (Job inner = job.nest()) {
      below.refresh(inner, smoother, transfer.restriction().a());
    }
    Level next = new Level(job, owner, below, transfer.coarseSpace(), coarsening.after(transfer));
    descent =
        new Descent(
            transfer, next, job.values(owner, next.a.rows()), job.values(owner, next.a.rows()));
  }

  /** Brings the coarser levels up to date. Its own smoother is. */
  void refresh(Job job) {
    if (inverse != null) {
      inverse.refresh(job);
    } else if (descent != null) {
      try (Job inner = job.nest()) {
        descent.transfer.refresh(inner);
        descent.next.smoother.refresh(inner, smoother, descent.transfer.restriction().a());
      }
      descent.next.refresh(job);
    }
  }

  @Nullable Level next() {
    return descent == null ? null : descent.next;
  }

  /** One V-cycle from x = 0. Steps go back and forth between two vectors, and end in x. */
  void cycle(Job job, int degree, Values b, Values x) {
    SparseBackend backend = SparseFamily.on(job);
    if (inverse != null) {
      backend.relax(job, Relaxation.product(inverse.inverse(), Values.NONE, b, x));
      return;
    }
    Values present = Values.NONE;
    for (int step = 0; step < 2 * degree; step++) {
      Values free = step % 2 == 0 ? spare : x;
      if (step == degree && descent != null) {
        backend.relax(job, Relaxation.residual(a, Values.NONE, b, present, free));
        backend.relax(
            job,
            Relaxation.product(descent.transfer.restriction().a(), Values.NONE, free, descent.b));
        descent.next.cycle(job, degree, descent.b, descent.x);
        backend.relax(
            job, Relaxation.product(descent.transfer.prolongation(), present, descent.x, present));
      }
      smoother.smooth(job, step % degree, degree, b, present, free);
      present = free;
    }
  }
}
