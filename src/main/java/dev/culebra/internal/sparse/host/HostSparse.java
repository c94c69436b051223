package dev.culebra.internal.sparse.host;

import dev.culebra.DeviceVector;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** The sparse routines in plain Java. */
public final class HostSparse implements SparseBackend {

  private final HostStream queue;

  public HostSparse(HostStream queue) {
    this.queue = queue;
  }

  @Override
  public void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      SparseOperand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    multiply(
        call,
        new Num(alphaRe, alphaIm),
        a,
        Strided.read(call, x),
        new Num(betaRe, betaIm),
        Strided.write(call, y));
  }

  @Override
  public void multiply(Job job, Num alpha, SparseOperand a, Strided b, Num beta, Strided c) {
    multiply(job.call(), alpha, a, b, beta, c);
  }

  private void multiply(Call call, Num alpha, SparseOperand a, Strided b, Num beta, Strided c) {
    HostProduct product = new HostProduct(alpha, a.stored().read(call), a.conjugated(), b, beta, c);
    if (a.transposed()) {
      Precision wide = c.values().precision().wide();
      Values sums = Strided.scratch(call, wide.kind(), c.rows(), 1).values();
      queue.run(() -> product.scatter(sums));
    } else {
      queue.run(product::gather);
    }
  }

  @Override
  public Triangle analyse(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Strided work) {
    return new HostTriangle(job, matrix, lower, unitDiagonal);
  }

  @Override
  public void factorise(Job job, Compressed a, boolean cholesky, @Nullable PivotBoost boost) {
    if (cholesky) {
      HostFactors.cholesky(a);
    } else {
      HostFactors.lu(a, boost);
    }
  }

  @Override
  public void transpose(Job job, Compressed source, Compressed target) {
    Indices starts = target.offsets();
    for (long col = 0; col <= source.cols(); col++) {
      starts.set(col, 0);
    }
    for (long at = 0; at < source.nnz(); at++) {
      long col = source.columns().get(at);
      starts.set(col, starts.get(col) + 1);
    }
    for (long col = 0; col < source.cols(); col++) {
      starts.set(col + 1, starts.get(col + 1) + starts.get(col));
    }
    // Each column is filled from its end, which leaves its offset at its start.
    for (long row = source.rows() - 1; row >= 0; row--) {
      for (long at = source.start(row); at < source.end(row); at++) {
        long col = source.columns().get(at);
        long place = starts.get(col) - 1;
        starts.set(col, place);
        target.columns().set(place, row);
        target.values().set(place, source.values().get(at));
      }
    }
  }

  @Override
  public @Nullable Csr productPattern(Job job, Compressed a, Compressed b, long most) {
    return HostSparseProduct.pattern(job, a, b, most);
  }

  @Override
  public void productValues(
      Job job, Compressed a, Compressed b, Compressed c, FailedCheck.Report report) {
    HostSparseProduct.values(a, b, c, report);
  }

  @Override
  public void relax(Job job, Relaxation relaxation) {
    queue.run(new HostRelaxation(relaxation));
  }
}
