package dev.culebra.spark.example;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.Solver;
import dev.culebra.spark.TaskDevice;
import dev.culebra.sparse.LinearOperator;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Fits y = X w by the normal equations. One job sums the partitions' Gram matrices, and a second
 * measures the fit on the same partitions, which are still on the devices.
 *
 * <p>Each partition is one array: rows of the features, then y.
 */
public final class LeastSquares {
  static final int FEATURES = 32;
  static final int COLUMNS = FEATURES + 1;
  static final int BLOCK_ROWS = 5_000;
  static final double NOISE = 0.1;

  private LeastSquares() {}

  /** Fits made-up data whose true weights are 0, 1, 2 and so on. */
  public static void main(String[] arguments) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("least squares"))) {
      JavaRDD<double[]> blocks = makeData(spark, 16);
      double[] weights = solve(gram(blocks));
      double error = Math.sqrt(squaredError(blocks, weights) / (16 * BLOCK_ROWS));
      System.out.println(
          "weights " + Arrays.toString(weights) + ", root mean square error " + error);
    }
  }

  /**
   * Spark sends a task to where its partition is cached, which is also where its device copy is.
   */
  static JavaRDD<double[]> makeData(JavaSparkContext spark, int partitions) {
    return spark
        .parallelize(IntStream.range(0, partitions).boxed().toList(), partitions)
        .map(LeastSquares::makeBlock)
        .cache();
  }

  static double[] makeBlock(int seed) {
    var random = new Random(seed);
    double[] block = new double[BLOCK_ROWS * COLUMNS];
    for (int row = 0; row < block.length; row += COLUMNS) {
      block[row + FEATURES] = NOISE * random.nextGaussian();
      for (int feature = 0; feature < FEATURES; feature++) {
        block[row + feature] = random.nextGaussian();
        block[row + FEATURES] += feature * block[row + feature];
      }
    }
    return block;
  }

  /** The Gram matrix of [X y], row by row. */
  static double[] gram(JavaRDD<double[]> blocks) {
    String dataset = name(blocks);
    return blocks
        .mapPartitions(
            partition ->
                List.of(gram(TaskDevice.stream(), onDevice(dataset, partition))).iterator())
        .treeReduce((a, b) -> IntStream.range(0, a.length).mapToDouble(k -> a[k] + b[k]).toArray());
  }

  static double[] gram(DeviceStream stream, DeviceMatrix<F64> rows) {
    DeviceMatrix<F64> gram =
        stream.allocate(F64.TYPE, COLUMNS * COLUMNS).asRowMajor(COLUMNS, COLUMNS);
    stream.blas().gemm(1, rows.transposed(), rows, 0, gram);
    return stream.download(gram);
  }

  /** The sum of (X w - y)^2, which is [X y] times [w -1], squared. */
  static double squaredError(JavaRDD<double[]> blocks, double[] weights) {
    String dataset = name(blocks);
    double[] extended = Arrays.copyOf(weights, COLUMNS);
    extended[FEATURES] = -1;
    return blocks
        .mapPartitions(
            partition -> {
              DeviceStream stream = TaskDevice.stream();
              DeviceMatrix<F64> rows = onDevice(dataset, partition);
              DeviceBuffer<F64> errors = stream.allocate(F64.TYPE, rows.rows());
              stream.blas().gemv(1, rows, stream.upload(extended), 0, errors);
              return List.of(stream.blas().dot(errors, errors)).iterator();
            })
        .reduce(Double::sum);
  }

  /** The normal equations are tiny, so the driver needs no GPU for them. */
  static double[] solve(double[] gram) {
    try (Device host = Device.open("host");
        DeviceStream stream = host.newStream()) {
      DeviceMatrix<F64> all = stream.upload(gram).asRowMajor(COLUMNS, COLUMNS);
      DeviceBuffer<F64> weights = stream.zeros(F64.TYPE, FEATURES);
      var normal = new Dense(all.submatrix(0, 0, FEATURES, FEATURES));
      SolveResult result =
          Solver.cg()
              .tolerance(1e-13)
              .solve(stream, normal, all.row(FEATURES).slice(0, FEATURES), weights);
      if (!result.converged()) {
        throw new IllegalStateException(result.detail());
      }
      return stream.download(weights);
    }
  }

  private record Dense(DeviceMatrix<F64> matrix) implements LinearOperator<F64> {
    @Override
    public long rows() {
      return matrix.rows();
    }

    @Override
    public long cols() {
      return matrix.cols();
    }

    @Override
    public void apply(DeviceStream stream, DeviceVector<F64> x, DeviceVector<F64> y) {
      stream.blas().gemv(1, matrix, x, 0, y);
    }
  }

  static String name(JavaRDD<?> blocks) {
    return "rdd-" + blocks.id();
  }

  private static DeviceMatrix<F64> onDevice(String dataset, Iterator<double[]> partition) {
    return TaskDevice.keep(
        dataset,
        TaskContext.getPartitionId(),
        stream -> {
          double[] block = partition.next();
          return stream.upload(block).asRowMajor(block.length / COLUMNS, COLUMNS);
        });
  }
}
