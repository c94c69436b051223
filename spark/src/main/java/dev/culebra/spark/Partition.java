package dev.culebra.spark;

import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Ordered;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of one partition of a table, with their nulls, on the heap. Each goes to a device or
 * comes back in bulk.
 *
 * {@snippet :
 * StructType schema = StructType.fromDDL("twice DOUBLE");
 * JavaRDD<Partition> results = Partition.of(table.select("price")).map(rows -> {
 *   DeviceStream stream = TaskDevice.stream();
 *   DeviceColumn<F64> price = rows.upload(stream, "price", F64.TYPE);
 *   return Partition.download(stream, schema, new DeviceColumn<>(price.values().times(2), price.present()));
 * });
 * Dataset<Row> doubled = Partition.toDataset(spark, results, schema);
 * }
 *
 * <p>It is immutable, holds nothing on a device, and any thread may use it. Spark may cache it.
 */
public final class Partition implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int FIRST_ROWS = 1024;

  /** The length of Java's longest array. */
  private static final int MOST_ROWS = Integer.MAX_VALUE - 8;

  private final StructType schema;
  private final HostColumn[] columns;

  private Partition(StructType schema, HostColumn[] columns) {
    this.schema = schema;
    this.columns = columns;
  }

  /**
   * {@return one element for each partition of a table that has rows} Like {@link Dataset#rdd}, it
   * blocks only for the shuffles that an adaptive plan runs first.
   *
   * @throws IllegalArgumentException if the table has no columns, two of one name, or one that is
   *     no integer, float, date or timestamp
   */
  public static JavaRDD<Partition> of(Dataset<?> table) {
    StructType schema = requireNumeric(table.schema());
    // Spark's public rows would box every value.
    return table.queryExecution().toRdd().toJavaRDD().mapPartitions(rows -> gather(schema, rows));
  }

  private static StructType requireNumeric(StructType schema) {
    Arrays.stream(schema.fields()).forEach(HostColumn::kindOf);
    if (Arrays.stream(schema.fieldNames()).distinct().count() < Math.max(1, schema.size())) {
      throw new IllegalArgumentException(
          "a partition needs columns with names of their own, not " + schema.simpleString());
    }
    return schema;
  }

  private static Iterator<Partition> gather(StructType schema, Iterator<InternalRow> rows) {
    HostColumn[] columns = new HostColumn[schema.size()];
    Arrays.setAll(columns, k -> new HostColumn(HostColumn.kindOf(schema.fields()[k]), FIRST_ROWS));
    int count = 0;
    for (; rows.hasNext(); count++) {
      if (count == MOST_ROWS) {
        throw new IllegalArgumentException(
            "a partition has over " + MOST_ROWS + " rows: repartition the table");
      }
      InternalRow row = rows.next();
      for (int k = 0; k < columns.length; k++) {
        if (count == columns[k].rows()) {
          columns[k].resize((int) Math.min(2L * count, MOST_ROWS));
        }
        columns[k].read(row, k, count);
      }
    }
    for (HostColumn column : columns) {
      column.resize(count);
    }
    return count == 0
        ? Collections.emptyIterator()
        : List.of(new Partition(schema, columns)).iterator();
  }

  /** {@return how many rows it has} */
  public int rows() {
    return columns[0].rows();
  }

  /**
   * {@return a copy of a column, which the stream or the present scope owns} It blocks as {@link
   * DeviceStream#upload(double[])} does.
   *
   * @throws IllegalArgumentException if no column has that name and that type
   */
  public <T extends Ordered> DeviceColumn<T> upload(
      DeviceStream stream, String name, ElementType<T> type) {
    int index = schema.fieldIndex(name);
    requireKind(schema.fields()[index], type);
    return columns[index].upload(stream, type);
  }

  private static void requireKind(StructField field, ElementType<?> type) {
    if (HostColumn.kindOf(field) != type.kind()) {
      throw new IllegalArgumentException(
          "the column %s is of type %s, which is %s and not %s"
              .formatted(
                  field.name(), field.dataType().simpleString(), HostColumn.kindOf(field), type));
    }
  }

  /**
   * {@return the values of some formulas, one for each field of a schema} They may have any number
   * of rows, such as one for each group. It blocks.
   *
   * @throws IllegalArgumentException if they do not match the schema, differ in length, or have a
   *     null where the schema allows none
   */
  public static Partition download(
      DeviceStream stream, StructType schema, DeviceColumn<?>... formulas) {
    StructField[] fields = requireNumeric(schema).fields();
    if (formulas.length != fields.length) {
      throw new IllegalArgumentException(
          formulas.length + " columns do not fill " + schema.simpleString());
    }
    HostColumn[] columns = new HostColumn[fields.length];
    for (int k = 0; k < fields.length; k++) {
      requireKind(fields[k], formulas[k].values().type());
      HostColumn column = HostColumn.download(stream, formulas[k]);
      columns[k] = column;
      if (column.rows() != columns[0].rows()) {
        throw new IllegalArgumentException(
            "the column %s has %d rows, but %s has %d"
                .formatted(fields[k].name(), column.rows(), fields[0].name(), columns[0].rows()));
      }
      if (!fields[k].nullable() && IntStream.range(0, column.rows()).anyMatch(column::isNull)) {
        throw new IllegalArgumentException(
            "the column " + fields[k].name() + " has a null, but is NOT NULL");
      }
    }
    return new Partition(schema, columns);
  }

  /**
   * {@return a table of the rows of some partitions} It does not block. A partition of another
   * schema fails the job that reads it.
   *
   * @throws IllegalArgumentException if no partition could have that schema
   */
  public static Dataset<Row> toDataset(
      SparkSession spark, JavaRDD<Partition> partitions, StructType schema) {
    requireNumeric(schema);
    JavaRDD<InternalRow> rows = partitions.flatMap(partition -> partition.scatter(schema));
    return ((org.apache.spark.sql.classic.SparkSession) spark)
        .internalCreateDataFrame(rows.rdd(), schema, false);
  }

  /** Spark copies a row that it keeps, so one serves for all. */
  private Iterator<InternalRow> scatter(StructType expected) {
    if (!schema.equals(expected)) {
      throw new IllegalArgumentException(
          "a partition has " + schema.toDDL() + ", but the table " + expected.toDDL());
    }
    InternalRow row = new SpecificInternalRow(schema);
    return new Iterator<>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < rows();
      }

      @Override
      public InternalRow next() {
        for (int k = 0; k < columns.length; k++) {
          columns[k].write(next, row, k);
        }
        next++;
        return row;
      }
    };
  }
}
