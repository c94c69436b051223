import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrMatrix;
import java.util.Arrays;
import java.util.Random;

/**
 * PageRank by power iteration: a matrix assembled on the device, and a step replayed as a graph.
 */
public class PageRank {
  static final int PAGES = Integer.getInteger("size", 100_000);
  static final int LINKS_PER_PAGE = 8;
  static final double DAMPING = 0.85;

  public static void main(String[] args) {
    // Pages with low numbers are the popular ones. A link that repeats counts twice.
    var random = new Random(1);
    int[] from = new int[PAGES * LINKS_PER_PAGE];
    int[] to = new int[from.length];
    Arrays.setAll(from, link -> link / LINKS_PER_PAGE);
    Arrays.setAll(to, _ -> (int) (PAGES * Math.pow(random.nextDouble(), 3)));

    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      DeviceBuffer<F64> shares = stream.allocate(F64.TYPE, from.length);
      stream.fill(shares, 1.0 / LINKS_PER_PAGE);
      var triplets = new CooArrays<>(PAGES, PAGES, stream.upload(to), stream.upload(from), shares);
      CsrMatrix<F64> links = stream.sparse().matrix(triplets);

      DeviceBuffer<F64> rank = stream.allocate(F64.TYPE, PAGES);
      DeviceBuffer<F64> next = stream.allocate(F64.TYPE, PAGES);
      DeviceScalar<F64> change = stream.scalar(F64.TYPE);
      stream.fill(rank, 1.0 / PAGES);
      DeviceGraph step =
          stream.capture(
              () -> {
                stream.fill(next, (1 - DAMPING) / PAGES);
                stream.sparse().spmv(DAMPING, links, rank, 1, next);
                stream.blas().axpy(-1, next, rank);
                stream.blas().asum(rank, change);
                stream.copy(next, rank);
              });
      int steps = 0;
      do {
        step.launch();
        steps++;
      } while (stream.getDouble(change) > 1e-12);

      double[] ranks = stream.download(rank);
      System.out.printf("%d steps on %s; page 0 has rank %.5f%n", steps, device, ranks[0]);
      check(from, to, ranks);
    }
  }

  /** The ranks must be a fixed point of the definition. */
  static void check(int[] from, int[] to, double[] ranks) {
    double[] received = new double[PAGES];
    for (int link = 0; link < from.length; link++) {
      received[to[link]] += ranks[from[link]] / LINKS_PER_PAGE;
    }
    for (int page = 0; page < PAGES; page++) {
      if (!(Math.abs((1 - DAMPING) / PAGES + DAMPING * received[page] - ranks[page]) < 1e-11)) {
        throw new AssertionError("page " + page + " has the wrong rank");
      }
    }
    System.out.println("Checked every rank against the definition.");
  }
}
