import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Order;
import dev.culebra.primitives.Primitives;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Exact nearest neighbours: a matrix product, and the least of each row. */
public class NearestNeighbours {
  static final int POINTS = Integer.getInteger("size", 100_000);
  static final int QUERIES = 32;
  static final int DIMENSIONS = 64;
  static final int K = 10;

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Primitives p = stream.primitives();
      DeviceMatrix<F32> points = stream.allocateArray(F32.TYPE, POINTS, DIMENSIONS).asMatrix();
      DeviceMatrix<F32> queries = stream.allocateArray(F32.TYPE, QUERIES, DIMENSIONS).asMatrix();
      Draws draws = Draws.seeded(1);
      p.evaluate(draws.normal(F32.TYPE, POINTS, DIMENSIONS), points);
      p.evaluate(draws.normal(F32.TYPE, QUERIES, DIMENSIONS), queries);

      // |q - x|^2 = |q|^2 - 2 q.x + |x|^2, and the first term is the same along a row.
      DeviceMatrix<F32> products = stream.allocateArray(F32.TYPE, QUERIES, POINTS).asMatrix();
      DeviceArray<F32> scores = stream.allocateArray(F32.TYPE, QUERIES, K);
      DeviceArray<I32> nearest = stream.allocateArray(I32.TYPE, QUERIES, K);
      stream.blas().gemm(-2, queries, points.transposed(), 0, products);
      Expr<F32> x = Expr.of(points.transposed());
      p.topK(Expr.of(products).plus(x.times(x).sumAlong(0)), K, Order.ASCENDING, scores, nearest);

      System.out.printf("Found the %d nearest of %d points on %s%n", K, POINTS, device);
      check(stream.download(points), stream.download(queries), stream.download(nearest));
      System.out.println("Checked every neighbour's distance against a plain loop.");
    }
  }

  static void check(float[] points, float[] queries, int[] nearest) {
    for (int query = 0; query < QUERIES; query++) {
      double[] squares = new double[POINTS];
      for (int k = 0; k < points.length; k++) {
        double gap = points[k] - queries[query * DIMENSIONS + k % DIMENSIONS];
        squares[k / DIMENSIONS] += gap * gap;
      }
      double[] sorted = Arrays.stream(squares).sorted().toArray();
      int first = query * K;
      if (IntStream.range(0, K)
          .anyMatch(i -> Math.abs(squares[nearest[first + i]] - sorted[i]) > 1e-3)) {
        throw new AssertionError("query " + query + " has a wrong neighbour");
      }
    }
  }
}
