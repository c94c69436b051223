package dev.culebra.internal.sparse.host;

import dev.culebra.DeviceVector;
import dev.culebra.internal.Call;
import dev.culebra.internal.Precision;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.sparse.Compressed;
import dev.culebra.internal.sparse.Csr;
import dev.culebra.internal.sparse.Dense;
import dev.culebra.internal.sparse.Indices;
import dev.culebra.internal.sparse.Job;
import dev.culebra.internal.sparse.Num;
import dev.culebra.internal.sparse.Operand;
import dev.culebra.internal.sparse.SparseBackend;
import dev.culebra.internal.sparse.Step;
import dev.culebra.sparse.LevelPolicy;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The sparse routines in plain Java. */
public final class HostSparse implements SparseBackend {
  /** About as many elements as make it worth waking another thread. */
  private static final long GRAIN = 1 << 15;

  private static final int MOST_PARTS = 4 * Runtime.getRuntime().availableProcessors();

  private final HostStream queue;

  public HostSparse(HostStream queue) {
    this.queue = queue;
  }

  /** Some consecutive items of a loop. */
  interface Range {
    void run(long from, long to);
  }

  /** Runs {@code count} items, which touch about {@code work} elements, on as many threads. */
  static void split(long count, long work, Range range) {
    int parts = Math.clamp(Math.min(count, work / GRAIN), 1, MOST_PARTS);
    if (parts == 1) {
      range.run(0, count);
    } else {
      IntStream.range(0, parts)
          .parallel()
          .forEach(part -> range.run(count * part / parts, count * (part + 1) / parts));
    }
  }

  @Override
  public void run(Precision precision, long count, Step step) {
    Range range =
        (from, to) -> {
          for (long i = from; i < to; i++) {
            step.at(i);
          }
        };
    queue.run(() -> split(count, 4 * count, range));
  }

  @Override
  public int chunk() {
    return 64;
  }

  @Override
  public void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      Operand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    multiply(
        call,
        new Num(alphaRe, alphaIm),
        a,
        Dense.of(call.read(x), x),
        new Num(betaRe, betaIm),
        Dense.of(call.write(y), y));
  }

  @Override
  public void multiply(Job job, Num alpha, Operand a, Dense b, Num beta, Dense c) {
    multiply(job.call(), alpha, a, b, beta, c);
  }

  private void multiply(Call call, Num alpha, Operand a, Dense b, Num beta, Dense c) {
    HostProduct product = new HostProduct(alpha, a.stored().read(call), a.conjugated(), b, beta, c);
    queue.run(a.transposed() ? product::scatter : product::gather);
  }

  @Override
  public Triangle analyse(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Dense work) {
    return new HostTriangle(job, matrix, lower, unitDiagonal);
  }

  @Override
  public Factoriser ilu0(Job job, Csr matrix, LevelPolicy policy, @Nullable PivotBoost boost) {
    return later -> HostFactors.lu(matrix.write(later.call()), boost);
  }

  @Override
  public Factoriser ic0(Job job, Csr matrix, LevelPolicy policy) {
    return later -> HostFactors.cholesky(matrix.write(later.call()));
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
  public @Nullable Csr tryMultiply(Job job, Compressed a, Compressed b, long terms) {
    return HostSparseProduct.multiply(job, a, b, terms);
  }
}
