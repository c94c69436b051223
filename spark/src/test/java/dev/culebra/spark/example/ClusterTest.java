package dev.culebra.spark.example;

import static dev.culebra.spark.example.LeastSquares.BLOCK_ROWS;
import static dev.culebra.spark.example.LeastSquares.COLUMNS;
import static dev.culebra.spark.example.LeastSquares.FEATURES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.spark.TaskDevice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real Spark on loopback: two workers with an executor process each, whose "GPU" is the host. */
@Timeout(600)
class ClusterTest {
  private static final int PARTITIONS = 6;

  @TempDir static Path folder;
  private static JavaSparkContext spark;

  @BeforeAll
  static void start() throws Exception {
    Path discovery =
        Files.writeString(
            folder.resolve("discover"),
            "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"host\"]}'\n");
    Files.setPosixFilePermissions(discovery, PosixFilePermissions.fromString("rwx------"));
    spark =
        new JavaSparkContext(
            new SparkConf()
                .setMaster("local-cluster[2,1,1024]")
                .setAppName("culebra")
                .set("spark.ui.enabled", "false")
                .set("spark.worker.resource.gpu.amount", "1")
                .set("spark.worker.resource.gpu.discoveryScript", discovery.toString())
                .set("spark.executor.resource.gpu.amount", "1")
                .set("spark.task.resource.gpu.amount", "1")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.cores.max", "2")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "300s")
                .set("spark.locality.wait", "60s")
                .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
                .set(
                    "spark.executor.extraClassPath",
                    Path.of("target/classes").toAbsolutePath()
                        + ":"
                        + Path.of("target/test-classes").toAbsolutePath())
                .set(TaskDevice.POOL_LIMIT, "64m"));
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @Test
  void theFitEqualsOneDevicesThoughAnExecutorIsKilledMidJob() throws Exception {
    JavaRDD<double[]> blocks = LeastSquares.makeData(spark, PARTITIONS);
    assertThat(Set.copyOf(blocks.map(_ -> ProcessHandle.current().pid()).collect())).hasSize(2);

    // The first attempt at the last partition says where it runs, and waits to be killed.
    String note = folder.resolve("victim").toString();
    JavaRDD<double[]> doomed =
        blocks.map(
            block -> {
              if (TaskContext.getPartitionId() == PARTITIONS - 1 && !Files.exists(Path.of(note))) {
                Files.move(
                    Files.writeString(Path.of(note + ".new"), "" + ProcessHandle.current().pid()),
                    Path.of(note));
                Thread.sleep(Duration.ofMinutes(10));
              }
              return block;
            });
    var job = CompletableFuture.supplyAsync(() -> LeastSquares.gram(doomed));
    while (!Files.exists(Path.of(note)) && !job.isDone()) {
      Thread.sleep(50);
    }
    long pid = Long.parseLong(Files.readString(Path.of(note)));
    ProcessHandle victim =
        ProcessHandle.current()
            .descendants()
            .filter(child -> child.pid() == pid)
            .findAny()
            .orElseThrow();
    victim.destroyForcibly();

    double[] gram = job.get();
    double[] weights = LeastSquares.solve(gram);
    assertThat(victim.isAlive()).isFalse();
    assertThat(gram).containsExactly(singleDeviceGram(), within(1e-6));
    assertThat(weights).containsExactly(LeastSquares.solve(singleDeviceGram()), within(1e-10));
    assertThat(weights)
        .containsExactly(IntStream.range(0, FEATURES).asDoubleStream().toArray(), within(5e-3));
    double error =
        Math.sqrt(LeastSquares.squaredError(doomed, weights) / (PARTITIONS * BLOCK_ROWS));
    assertThat(error).isCloseTo(LeastSquares.NOISE, within(3e-3));
  }

  @Test
  void aPartitionIsLoadedOnceUntilItIsReleased() {
    JavaRDD<Integer> tasks = tasks().cache();
    Function<Integer, Boolean> loads =
        partition -> {
          boolean[] loaded = {false};
          var kept =
              TaskDevice.keep(
                  "numbers",
                  partition,
                  stream -> {
                    loaded[0] = true;
                    return stream.upload(new int[] {partition});
                  });
          assertThat(TaskDevice.stream().download(kept)).containsExactly(partition);
          return loaded[0];
        };
    assertThat(tasks.map(loads).collect()).containsOnly(true);
    assertThat(tasks.map(loads).collect()).containsOnly(false);
    tasks.foreach(_ -> TaskDevice.release("numbers"));
    assertThat(tasks.map(loads).collect()).containsOnly(true);
  }

  @Test
  void tasksShareALimitedPoolAndFreeTheirPartOfIt() {
    // Any two of these allocations together would pass the limit.
    Function<Integer, Long> allocate =
        _ -> {
          var buffer = TaskDevice.stream().zeros(F64.TYPE, 5 << 20);
          var _ = buffer.address(); // so that only the task's end frees it
          return buffer.byteSize();
        };
    assertThat(tasks().map(allocate).collect()).containsOnly(40L << 20);
    assertThatThrownBy(
            () -> tasks().map(task -> allocate.call(task) + allocate.call(task)).collect())
        .hasMessageContaining("OutOfDeviceMemoryException");
    assertThat(tasks().map(allocate).collect()).as("after failed tasks").hasSize(PARTITIONS);
  }

  private static JavaRDD<Integer> tasks() {
    List<Integer> numbers = IntStream.range(0, PARTITIONS).boxed().toList();
    return spark.parallelize(numbers, PARTITIONS);
  }

  private static double[] singleDeviceGram() {
    double[] all =
        IntStream.range(0, PARTITIONS)
            .mapToObj(LeastSquares::makeBlock)
            .flatMapToDouble(Arrays::stream)
            .toArray();
    try (Device device = Device.open("host");
        DeviceStream stream = device.newStream()) {
      return LeastSquares.gram(
          stream, stream.upload(all).asRowMajor(PARTITIONS * BLOCK_ROWS, COLUMNS));
    }
  }
}
