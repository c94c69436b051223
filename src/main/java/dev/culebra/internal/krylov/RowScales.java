package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I64;
import dev.culebra.internal.Call;
import dev.culebra.internal.compute.Cpp;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Maxima;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Step;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.sparse.SparseMatrix;
import java.util.stream.LongStream;

/** Vectors measured with each row of a system divided by its largest entry. */
public final class RowScales {
  private static final int RESIDUAL = 0;
  private static final int RIGHT_HAND = 1;
  private static final int TERMS = 2;

  private RowScales() {}

  /**
   * What one pass over the matrix tells of a solution.
   *
   * @param scaledResidual the largest scaled element of the residual, over that of b
   * @param noise a bound on the 2-norm of what rounding x does to the residual
   */
  public record Audit(double scaledResidual, double noise) {}

  /** It blocks. */
  public static Audit audit(
      DeviceStream stream,
      SparseMatrix<?> a,
      DeviceVector<?> b,
      DeviceVector<?> x,
      DeviceVector<?> r) {
    try (Job job = Job.blocking(stream, a.type(), "solve")) {
      Call call = job.call();
      Strided right = Strided.read(call, b);
      Strided solution = Strided.read(call, x);
      Strided residual = Strided.read(call, r);
      Compressed rows = Algebra.rowsOf(job, SparseOperand.of(a));
      DeviceBuffer<I64> words = call.temporary(I64.TYPE, 3);
      job.run(
          a.rows(),
          new Examine(
              rows, right, solution, residual, Maxima.at(job, call.write(words).address(), 3)));
      double[] found = LongStream.of(stream.download(words)).mapToDouble(Maxima::decode).toArray();
      return new Audit(
          found[RESIDUAL] / found[RIGHT_HAND],
          job.precision().epsilon() * Math.sqrt((double) a.rows()) * found[TERMS]);
    }
  }

  /** Sets {@code target} to the scaled {@code source}. */
  public static void divide(
      DeviceStream stream, SparseMatrix<?> a, DeviceVector<?> source, DeviceVector<?> target) {
    try (Job job = Job.blocking(stream, a.type(), "solve")) {
      Strided from = Strided.read(job.call(), source);
      Strided to = Strided.write(job.call(), target);
      job.run(a.rows(), new DivideByLargest(Algebra.rowsOf(job, SparseOperand.of(a)), from, to));
    }
  }

  private static double largest(Compressed a, long row) {
    double largest = 0;
    for (long at = a.start(row); at < a.end(row); at++) {
      largest = Math.max(largest, a.values().sizeOf(at));
    }
    return largest;
  }

  @Cpp(
      """
      enum { RESIDUAL, RIGHT_HAND, TERMS };
      double largest = 0, terms = 0;
      for (index_t at = a.offsets[i], end = a.offsets[i + 1]; at < end; at++) {
        double size = magnitude(a.values[at]);
        largest = fmax(largest, size);
        terms += size * magnitude(x.get(a.columns[at], 0));
      }
      if (largest == 0) return;
      found.raise(RESIDUAL, magnitude(r.get(i, 0)) / largest);
      found.raise(RIGHT_HAND, magnitude(b.get(i, 0)) / largest);
      found.raise(TERMS, terms);
      """)
  private record Examine(Compressed a, Strided b, Strided x, Strided r, Maxima found)
      implements Step {
    @Override
    public void at(long row) {
      double largest = largest(a, row);
      double terms = 0;
      for (long at = a.start(row); at < a.end(row); at++) {
        terms += a.values().sizeOf(at) * x.get(a.columns().get(at), 0).abs();
      }
      if (largest != 0) {
        found.raise(RESIDUAL, r.get(row, 0).abs() / largest);
        found.raise(RIGHT_HAND, b.get(row, 0).abs() / largest);
        found.raise(TERMS, terms);
      }
    }
  }

  @Cpp(
      """
      real_t largest = 0;
      for (index_t at = a.offsets[i], end = a.offsets[i + 1]; at < end; at++) largest = fmax(largest, magnitude(a.values[at]));
      to.set(i, 0, from.get(i, 0) / (largest == 0 ? 1 : largest));
      """)
  private record DivideByLargest(Compressed a, Strided from, Strided to) implements Step {
    @Override
    public void at(long row) {
      double largest = largest(a, row);
      to.set(row, 0, from.get(row, 0).over(Num.real(largest == 0 ? 1 : largest)));
    }
  }
}
