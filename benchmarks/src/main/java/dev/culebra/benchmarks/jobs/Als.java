package dev.culebra.benchmarks.jobs;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.primitives.Expr;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrMatrix;
import java.util.List;

/** Three sweeps of alternating least squares on sparse ratings. */
public final class Als extends Job {

  private final DeviceArray<F32> start = load("als_v", F32.TYPE);
  private final long rank = start.shape()[1];
  private final List<CsrMatrix<F32>> ratings = both(load("als_rating", F32.TYPE));
  private final List<CsrMatrix<F32>> rated =
      both(p.evaluate(Expr.constant(F32.TYPE, 1).broadcast(ratings.getFirst().nnz())));

  public Als(Place place) {
    super(place);
  }

  /** {@return a matrix of users by items, and one of items by users} */
  private List<CsrMatrix<F32>> both(DeviceArray<F32> values) {
    DeviceBuffer<I32> user = load("als_user", I32.TYPE).asBuffer();
    CsrMatrix<F32> matrix =
        stream
            .sparse()
            .matrix(
                new CooArrays<>(
                    p.max(user).longValue() + 1,
                    start.shape()[0],
                    user,
                    load("als_item", I32.TYPE).asBuffer(),
                    values.asBuffer()));
    return List.of(matrix, stream.sparse().copy(matrix.transposed()));
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    DeviceArray<F32> factors = start;
    for (int half = 0; half < 6; half++) {
      Expr<F32> outer = Expr.of(factors.reshape(-1, rank, 1)).times(factors.reshape(-1, 1, rank));
      Expr<F32> grams =
          rated.get(half % 2).matmul(outer.reshape(-1, rank * rank)).reshape(-1, rank, rank);
      List<DeviceArray<F32>> system =
          p.evaluate(
              List.of(
                  grams.plus(identity(F32.TYPE, rank)),
                  ratings.get(half % 2).matmul(factors).reshape(-1, rank, 1)));
      factors = stream.linalg().solve(system.getFirst(), system.getLast()).reshape(-1, rank);
    }
    return List.of(factors);
  }
}
