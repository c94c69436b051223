package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.Grouping;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/**
 * The maps between a level and the next, with all that is needed to give them new values.
 *
 * @param a the fine matrix
 * @param image that times the prolongation
 */
record Transfer(
    Factor a,
    long blockSize,
    Interpolation interpolation,
    Compressed prolongation,
    Factor restriction,
    Compressed image,
    Compressed coarse,
    NearNullSpace coarseSpace) {
  /** An image with more times the matrix's entries shows that the coarse matrix fills in. */
  private static final int LARGEST_IMAGE = 3;

  /**
   * {@return the transfer, or null if its coarse matrix would have more than {@code most} entries}
   *
   * @param graph the nodes' matrix, whose patterns stand for those of whole blocks
   * @param steps how often the pieces are smoothed; more than once, they spread two links far
   */
  static @Nullable Transfer of(
      Job job,
      Owner owner,
      Smoother fine,
      NearNullSpace space,
      Factor graph,
      Aggregates aggregates,
      int steps,
      long most) {
    Call call = job.call();
    long height = space.blockSize();
    long k = space.count();
    Csr membership =
        Grouping.matrixByItem(job, aggregates.labels(), graph.a().rows(), aggregates.count());
    Csr spread = steps == 0 ? Algebra.copy(job, membership.read(call), false, false) : membership;
    long mostInImage = LARGEST_IMAGE * graph.a().nnz();
    for (int hop = 0; hop < Math.min(steps, 2) && spread != null; hop++) {
      spread = Algebra.productPattern(job, aggregates.reach(), spread.read(call), mostInImage);
    }
    Csr image = spread == null ? null : graph.pattern(job, spread.read(call), mostInImage);
    if (spread == null || image == null) {
      return null;
    }
    Owner parts = job.temporaryOwner("a level of multigrid");
    Values changes = job.values(parts, k == 1 ? 0 : aggregates.count() * k * k);
    NearNullSpace coarseSpace = space.coarsen(job, parts, aggregates, changes);
    Compressed pieces = Interpolation.pieces(job, space, membership).giveTo(job, parts);
    Interpolation interpolation = new Interpolation(fine, pieces, k, changes, steps);
    Compressed p = Nodes.expand(job, spread, height, k).giveTo(job, parts);
    Factor a = new Factor(fine.a().all(), graph.hasLongRow());
    Compressed product = Nodes.expand(job, image, height, k).giveTo(job, parts);
    interpolation.fill(job, p, from -> a.multiply(job, from, height, k, product));
    Compressed r = Algebra.copy(job, p, true, true).giveTo(job, parts);
    Factor gather =
        Factor.of(
            job,
            height * k == 1 ? r : Algebra.copy(job, spread.read(call), true, false).read(call));
    Csr coarse = gather.pattern(job, image.read(call), most / (k * k));
    if (coarse == null) {
      return null;
    }
    Transfer transfer =
        new Transfer(
            a,
            height,
            interpolation,
            p,
            new Factor(r, gather.hasLongRow()),
            product,
            Nodes.expand(job, coarse, k, k).giveTo(job, parts),
            coarseSpace);
    transfer.multiply(job);
    job.keep(parts);
    owner.adopt(parts);
    return transfer;
  }

  /** Follows new values of the fine level. */
  void refresh(Job job) {
    interpolation.fill(
        job, prolongation, from -> a.multiply(job, from, blockSize, interpolation.count(), image));
    Compressed adjoint = Algebra.copy(job, prolongation, true, true).read(job.call());
    job.copy(adjoint.values(), restriction.a().values(), adjoint.nnz());
    multiply(job);
  }

  private void multiply(Job job) {
    a.multiply(job, prolongation, blockSize, interpolation.count(), image);
    restriction.multiply(job, image, blockSize, interpolation.count(), coarse);
  }
}
