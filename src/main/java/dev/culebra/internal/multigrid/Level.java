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
  /** A level that would keep more than this share of the rows is not worth its cost. */
  private static final double LEAST_COARSENING = 0.75;

  final Compressed a;
  final Smoother smoother;
  private final Values spare;
  private @Nullable CoarseInverse inverse;
  private @Nullable Descent descent;

  /** {@code b} and {@code x} are the next level's right-hand side and solution. */
  private record Descent(Transfer transfer, Level next, Values b, Values x) {}

  Level(Job job, Owner owner, Compressed a) {
    this.a = a;
    smoother = new Smoother(a, job.values(owner, a.rows()), job.values(owner, a.rows()));
    spare = job.values(owner, a.rows());
  }

  /** Builds the coarser levels. Its own smoother is ready. */
  void coarsen(Job job, Owner owner, NearNullSpace space, double strength) {
    if (a.rows() <= CoarseInverse.LARGEST) {
      inverse = CoarseInverse.of(job, owner, smoother);
      return;
    }
    Transfer transfer;
    try (Job inner = job.nest()) {
      Compressed graph = Aggregates.nodeGraph(inner, a, (int) space.blockSize());
      Aggregates aggregates = Aggregates.of(inner, graph, strength);
      if (stalls(aggregates, space)) {
        aggregates = Aggregates.of(inner, graph, 0);
      }
      if (aggregates.count() == 0 || stalls(aggregates, space)) {
        return;
      }
      transfer = new Transfer(inner, owner, this, space, aggregates);
    }
    Level next = new Level(job, owner, transfer.coarse);
    descent =
        new Descent(
            transfer, next, job.values(owner, next.a.rows()), job.values(owner, next.a.rows()));
    next.smoother.refresh(job, smoother, transfer.restriction);
    next.coarsen(job, owner, transfer.coarseSpace, strength);
  }

  private boolean stalls(Aggregates aggregates, NearNullSpace space) {
    return (double) (aggregates.count() * space.count()) > LEAST_COARSENING * (double) a.rows();
  }

  /** Brings the coarser levels up to date. Its own smoother is. */
  void refresh(Job job) {
    if (inverse != null) {
      inverse.refresh(job);
    } else if (descent != null) {
      try (Job inner = job.nest()) {
        descent.transfer.refresh(inner);
        descent.next.smoother.refresh(inner, smoother, descent.transfer.restriction);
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
            job, Relaxation.product(descent.transfer.restriction, Values.NONE, free, descent.b));
        descent.next.cycle(job, degree, descent.b, descent.x);
        backend.relax(
            job, Relaxation.product(descent.transfer.prolongation, present, descent.x, present));
      }
      smoother.smooth(job, step % degree, degree, b, present, free);
      present = free;
    }
  }
}
