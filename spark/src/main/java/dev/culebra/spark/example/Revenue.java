package dev.culebra.spark.example;

import static org.apache.spark.sql.functions.sum;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.primitives.Distinct;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import dev.culebra.primitives.Selection;
import dev.culebra.spark.DeviceColumn;
import dev.culebra.spark.Partition;
import dev.culebra.spark.TaskDevice;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Sums each store's revenue from Parquet files of orders, which have the columns {@code store INT,
 * quantity INT, price DOUBLE, discount FLOAT}. A device groups each partition, and Spark adds those
 * sums up. An order with no store, quantity or price is left out, and a null discount is none.
 */
public final class Revenue {
  private static final StructType SUMS =
      StructType.fromDDL("store INT, orders BIGINT, revenue DOUBLE");

  private Revenue() {}

  /** Takes the folder of the orders, and a new one for the result. */
  public static void main(String[] arguments) {
    if (arguments.length != 2) {
      throw new IllegalArgumentException(
          "give the folder of the orders, and a new one for the result");
    }
    SparkSession spark = SparkSession.builder().appName("revenue").getOrCreate();
    Dataset<Row> orders =
        spark.read().parquet(arguments[0]).select("store", "quantity", "price", "discount");
    JavaRDD<Partition> sums = Partition.of(orders).map(Revenue::byStore);
    Partition.toDataset(spark, sums, SUMS)
        .groupBy("store")
        .agg(sum("orders").as("orders"), sum("revenue").as("revenue"))
        .write()
        .parquet(arguments[1]);
  }

  private static Partition byStore(Partition orders) {
    DeviceStream stream = TaskDevice.stream();
    Primitives p = stream.primitives();
    DeviceColumn<I32> store = orders.upload(stream, "store", I32.TYPE);
    DeviceColumn<I32> quantity = orders.upload(stream, "quantity", I32.TYPE);
    DeviceColumn<F64> price = orders.upload(stream, "price", F64.TYPE);
    DeviceColumn<F32> discount = orders.upload(stream, "discount", F32.TYPE);

    Expr<F64> gross = price.values().times(quantity.values().cast(F64.TYPE));
    Expr<F64> net = gross.minus(gross.times(discount.values().cast(F64.TYPE))); // a null holds 0
    Selection whole = p.filter(store.present().and(quantity.present()).and(price.present()));

    Distinct<I32> stores = p.distinct(whole.of(store.values()));
    DeviceBuffer<F64> revenue = stream.allocate(F64.TYPE, stores.keys().length());
    p.sumByIndex(stores.codes(), whole.of(net), revenue);
    return Partition.download(
        stream,
        SUMS,
        DeviceColumn.of(stores.keys()),
        DeviceColumn.of(stores.counts()),
        DeviceColumn.of(revenue));
  }
}
