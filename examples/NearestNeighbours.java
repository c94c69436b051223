import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.I64;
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
      Draws draws = Draws.seeded(1);
      DeviceArray<F32> points = p.evaluate(draws.normal(F32.TYPE, POINTS, DIMENSIONS));
      DeviceArray<F32> queries = p.evaluate(draws.normal(F32.TYPE, QUERIES, DIMENSIONS));

      // |q - x|^2 = |q|^2 - 2 q.x + |x|^2, and the first term is the same along a row.
      Expr<F32> x = Expr.of(points).transposed();
      Expr<F32> scores = x.times(x).sumAlong(0).minus(Expr.of(queries).matmul(x).times(2));
      DeviceArray<I64> nearest = p.topK(scores, K, Order.ASCENDING).indices();

      System.out.printf("Found the %d nearest of %d points on %s%n", K, POINTS, device);
      check(stream.download(points), stream.download(queries), stream.download(nearest));
      System.out.println("Checked every neighbour's distance against a plain loop.");
    }
  }

  static void check(float[] points, float[] queries, long[] nearest) {
    for (int query = 0; query < QUERIES; query++) {
      double[] squares = new double[POINTS];
      for (int k = 0; k < points.length; k++) {
        double gap = points[k] - queries[query * DIMENSIONS + k % DIMENSIONS];
        squares[k / DIMENSIONS] += gap * gap;
      }
      double[] sorted = Arrays.stream(squares).sorted().toArray();
      int first = query * K;
      if (IntStream.range(0, K)
          .anyMatch(i -> Math.abs(squares[(int) nearest[first + i]] - sorted[i]) > 1e-3)) {
        throw new AssertionError("query " + query + " has a wrong neighbour");
      }
    }
  }
}
