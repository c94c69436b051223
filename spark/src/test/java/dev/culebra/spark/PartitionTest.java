package dev.culebra.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.primitives.Expr;
import dev.culebra.spark.example.Revenue;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables in one local session. */
class PartitionTest {
  private static final String DEVICE = System.getProperty("culebra.test.device", "host");

  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "2")
            .config(TaskDevice.DEVICE, DEVICE)
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static Dataset<Row> table(String ddl, int partitions, List<Row> rows) {
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, partitions),
        StructType.fromDDL(ddl));
  }

  @Test
  void everyTypeComesBackAsItWentWithItsNulls() {
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 5001; i++) {
      Object[] values = {
        (byte) random.nextInt(),
        (short) random.nextInt(),
        random.nextInt(),
        random.nextLong(),
        i == 7 ? Float.NaN : random.nextFloat(),
        i == 8 ? Double.NEGATIVE_INFINITY : random.nextGaussian(),
        Date.valueOf("2020-02-" + (1 + i % 29)),
        new Timestamp(1_600_000_000_000L + random.nextInt())
      };
      values[random.nextInt(values.length)] = null;
      rows.add(RowFactory.create(values));
    }
    Dataset<Row> table =
        table(
            "a TINYINT, b SMALLINT, c INT, d BIGINT, e FLOAT, f DOUBLE, g DATE, h TIMESTAMP",
            2,
            rows);
    StructType schema = table.schema();
    JavaRDD<Partition> back =
        Partition.of(table)
            .map(
                in -> {
                  DeviceStream s = TaskDevice.stream();
                  return Partition.download(
                      s,
                      schema,
                      in.upload(s, "a", I8.TYPE),
                      in.upload(s, "b", I16.TYPE),
                      in.upload(s, "c", I32.TYPE),
                      in.upload(s, "d", I64.TYPE),
                      in.upload(s, "e", F32.TYPE),
                      in.upload(s, "f", F64.TYPE),
                      in.upload(s, "g", I32.TYPE),
                      in.upload(s, "h", I64.TYPE));
                });
    assertThat(Partition.toDataset(spark, back, schema).collectAsList()).isEqualTo(rows);
  }

  @Test
  void aNullDivisorRaisesNothingAndAKeptPartitionServesALaterJob() {
    List<Row> rows =
        List.of(RowFactory.create(4), RowFactory.create((Object) null), RowFactory.create(6));
    JavaRDD<Partition> partitions = Partition.of(table("n INT", 5, rows)).cache();
    assertThat(partitions.map(Partition::rows).collect())
        .as("empty ones are left out")
        .containsExactly(1, 1, 1);
    StructType schema = StructType.fromDDL("share INT");
    JavaRDD<Partition> shares =
        partitions.map(
            in -> {
              DeviceColumn<I32> n =
                  TaskDevice.keep(
                      "n", TaskContext.getPartitionId(), s -> in.upload(s, "n", I32.TYPE));
              Expr<I32> share = Expr.constant(I32.TYPE, 12).dividedBy(n.values());
              return Partition.download(
                  TaskDevice.stream(), schema, new DeviceColumn<>(share, n.present()));
            });
    for (int job = 0; job < 2; job++) {
      assertThat(Partition.toDataset(spark, shares, schema).collectAsList())
          .extracting(row -> row.get(0))
          .containsExactly(3, null, 2);
    }
    TaskDevice.release("n");
    assertThatThrownBy(
            () ->
                Partition.toDataset(spark, shares, StructType.fromDDL("share FLOAT"))
                    .collectAsList())
        .hasMessageContaining("a partition has share INT, but the table share FLOAT");
    TaskDevice.release("n");
  }

  @Test
  void refusesWhatDoesNotFit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Partition.of(table("n INT, price DECIMAL(9, 2)", 1, List.of())))
        .withMessageContaining("price is of type decimal(9,2)");
    try (Device device = Device.open(DEVICE);
        DeviceStream s = device.newStream()) {
      Expr<I32> three = Expr.of(s.upload(new int[] {1, 2, 3}));
      DeviceColumn<I32> whole = DeviceColumn.of(three);
      Map.of(
              "a INT, b INT", "has 1 rows, but a has 3",
              "a INT, a INT", "names of their own",
              "a INT", "2 columns do not fill",
              "a INT, b DOUBLE", "b is of type double, which is F64 and not I32")
          .forEach(
              (ddl, words) ->
                  assertThatIllegalArgumentException()
                      .isThrownBy(
                          () ->
                              Partition.download(
                                  s,
                                  StructType.fromDDL(ddl),
                                  whole,
                                  DeviceColumn.of(three.maxAll())))
                      .withMessageContaining(words));
      StructType required = StructType.fromDDL("a INT NOT NULL");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> Partition.download(s, required, new DeviceColumn<>(three, three.lessThan(3))))
          .withMessageContaining("has a null");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Partition.download(s, required, DeviceColumn.of(three.broadcast(2, 3))))
          .withMessageContaining("[2, 3]");
      Partition partition = Partition.download(s, required, whole);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> partition.upload(s, "a", F32.TYPE))
          .withMessageContaining("not F32");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> partition.upload(s, "z", I32.TYPE))
          .withMessageContaining("z");
    }
  }

  @Test
  void aLoadMayKeepOtherPartitionsButNotItsOwn() {
    List<Integer> depths =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(List.of(40), 1)
            .map(
                depth -> {
                  assertThatIllegalStateException()
                      .isThrownBy(
                          () -> TaskDevice.keep("own", 0, _ -> TaskDevice.keep("own", 0, _ -> 1)))
                      .withMessageContaining("needs itself");
                  return TaskDevice.keep("own", 0, _ -> chain(depth));
                })
            .collect();
    List.of("own", "chain").forEach(TaskDevice::release);
    assertThat(depths).containsExactly(40);
  }

  /** So many nested loads are sure to share a bin of any hash table. */
  private static int chain(int depth) {
    return depth == 0 ? 0 : TaskDevice.keep("chain", depth, _ -> 1 + chain(depth - 1));
  }

  /** The prices and discounts are short binary fractions, so the sums are exact in any order. */
  @Test
  void theExampleSumsParquetFiles(@TempDir Path folder) {
    Random random = new Random(2);
    List<Row> orders = new ArrayList<>();
    Map<Integer, double[]> sums = new TreeMap<>();
    for (int i = 0; i < 3000; i++) {
      int store = 100 * random.nextInt(7) - 200;
      int quantity = random.nextInt(9);
      double price = random.nextInt(400) / 4.0;
      float discount = random.nextInt(4) / 8f;
      Object[] order = {"order " + i, store, quantity, price, discount};
      // The last file has no whole order at all.
      int missing = i < 2000 ? random.nextInt(12) : 3;
      if (missing < order.length) {
        order[missing] = null;
      }
      orders.add(RowFactory.create(order));
      if (missing == 0 || missing >= 4) {
        double[] sum = sums.computeIfAbsent(store, _ -> new double[2]);
        sum[0]++;
        sum[1] += quantity * price * (missing == 4 ? 1 : 1 - discount);
      }
    }
    String input = folder.resolve("orders").toString();
    String output = folder.resolve("revenue").toString();
    table("note STRING, store INT, quantity INT, price DOUBLE, discount FLOAT", 3, orders)
        .write()
        .parquet(input);
    spark.conf().set("spark.sql.files.minPartitionNum", 3);
    Revenue.main(new String[] {input, output});
    assertThat(spark.read().parquet(output).collectAsList())
        .containsExactlyInAnyOrderElementsOf(
            sums.entrySet().stream()
                .map(
                    sum ->
                        RowFactory.create(
                            sum.getKey(), (long) sum.getValue()[0], sum.getValue()[1]))
                .toList());
  }
}
