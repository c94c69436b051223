package dev.culebra.internal.sparse.host;

import dev.culebra.I64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** Substitution row by row, with a thread for each few right-hand sides. */
final class HostTriangle implements SparseBackend.Triangle {
  private final Csr matrix;
  private final boolean lower;
  private final boolean unitDiagonal;

  /** For each row, where its entries below the diagonal end, or those above it start. */
  private final Indices splits;

  HostTriangle(Job job, Csr matrix, boolean lower, boolean unitDiagonal) {
    this.matrix = matrix;
    this.lower = lower;
    this.unitDiagonal = unitDiagonal;
    Call call = job.call();
    Compressed a = matrix.read(call);
    splits =
        new Indices(call.write(call.allocate(matrix.owner(), I64.TYPE, a.rows())).address(), true);
    for (long row = 0; row < a.rows(); row++) {
      splits.set(row, a.columns().lowerBound(a.start(row), a.end(row), lower ? row : row + 1));
    }
  }

  @Override
  public void refresh(Job job, Strided work) {}

  @Override
  public void solve(Job job, Strided b, Strided x) {
    Compressed a = matrix.read(job.call());
    Chunks.Range sides =
        (from, to) -> {
          for (long side = from; side < to; side++) {
            substitute(a, b.columns(side, 1), x.columns(side, 1));
          }
        };
    ((HostStream) job.call().backend())
        .run(() -> Chunks.share(x.cols(), a.nnz() * x.cols(), sides));
  }

  private void substitute(Compressed a, Strided b, Strided x) {
    boolean real = !a.values().precision().isComplex();
    Values known = b.values();
    Values unknown = x.values();
    for (long done = 0; done < a.rows(); done++) {
      long row = lower ? done : a.rows() - 1 - done;
      long from = lower ? a.start(row) : splits.get(row);
      long to = lower ? splits.get(row) : a.end(row);
      long diagonal = lower ? to : from - 1;
      if (real) {
        double rest = known.part(row) - HostProduct.realDot(a, from, to, unknown, 1);
        unknown.setPart(row, unitDiagonal ? rest : rest / a.values().part(diagonal));
      } else {
        Num rest = known.get(row).minus(HostProduct.complexDot(a, from, to, false, x, 0));
        unknown.set(row, unitDiagonal ? rest : rest.over(a.values().get(diagonal)));
      }
    }
  }
}
