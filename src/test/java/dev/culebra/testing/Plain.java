package dev.culebra.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A dense matrix on the Java heap, with the plain loops that results are held against. */
public record Plain(int rows, int cols, ComplexValue[] byRows) {
  public static final ComplexValue ZERO = new ComplexValue(0, 0);

  /** The views that a matrix can be. Each is padded, and starts at an odd offset. */
  public enum Layout {
    COLUMNS,
    ROWS,
    CONJUGATED_COLUMNS,
    CONJUGATED_ROWS;

    public Layout next() {
      return values()[(List.of(values()).indexOf(this) + 1) % 4];
    }

    /** {@return a view that holds NaN} */
    public <T extends Numeric<?>> DeviceMatrix<T> allocate(
        DeviceStream s, ElementType<T> type, int rows, int cols) {
      boolean byRows = name().endsWith("ROWS");
      long length = (rows + 1L) * (cols + 1);
      DeviceBuffer<T> all = s.allocate(type, length + 1);
      s.fill(all, Double.NaN);
      DeviceBuffer<T> room = all.slice(1, length);
      DeviceMatrix<T> view =
          byRows
              ? room.asRowMajor(rows, cols, cols + 1L)
              : room.asColumnMajor(rows, cols, rows + 1L);
      return name().startsWith("CONJUGATED") ? view.conjugated() : view;
    }
  }

  public static List<ElementType<? extends Numeric<?>>> precisions() {
    return List.of(F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE);
  }

  public static double epsilon(ElementType<?> type) {
    return Precision.of(type).epsilon();
  }

  public static Plain of(int rows, int cols, BiFunction<Integer, Integer, ComplexValue> entry) {
    return new Plain(
        rows,
        cols,
        IntStream.range(0, rows * cols)
            .mapToObj(i -> entry.apply(i / cols, i % cols))
            .toArray(ComplexValue[]::new));
  }

  public static Plain real(int rows, int cols, double... byRows) {
    return of(rows, cols, (i, j) -> new ComplexValue(byRows[i * cols + j], 0));
  }

  public static Plain identity(int n) {
    return of(n, n, (i, j) -> new ComplexValue(i.equals(j) ? 1 : 0, 0));
  }

  /** {@return entries that a float holds exactly} */
  public static Plain random(ElementType<?> type, int rows, int cols, long seed) {
    Random random = new Random(seed);
    return of(
        rows,
        cols,
        (_, _) ->
            new ComplexValue(
                random.nextFloat(-1, 1), type.kind().isComplex() ? random.nextFloat(-1, 1) : 0));
  }

  public ComplexValue at(int row, int col) {
    return byRows[row * cols + col];
  }

  public Plain with(int row, int col, ComplexValue value) {
    return of(rows, cols, (i, j) -> i == row && j == col ? value : at(i, j));
  }

  public Plain adjoint() {
    return of(/* rows= */ cols, /* cols= */ rows, (i, j) -> at(j, i).conjugate());
  }

  public Plain times(double factor) {
    return of(rows, cols, (i, j) -> at(i, j).times(factor));
  }

  public Plain times(Plain other) {
    return of(
        rows,
        other.cols,
        (i, j) -> {
          ComplexValue sum = ZERO;
          for (int k = 0; k < cols; k++) {
            sum = sum.plus(at(i, k).times(other.at(k, j)));
          }
          return sum;
        });
  }

  /** {@return this times the diagonal matrix of a column} */
  public Plain scaledBy(Plain column) {
    return of(rows, cols, (i, j) -> at(i, j).times(column.at(j, 0)));
  }

  public Plain plus(Plain other) {
    return of(rows, cols, (i, j) -> at(i, j).plus(other.at(i, j)));
  }

  public double norm() {
    return Stream.of(byRows).mapToDouble(ComplexValue::abs).reduce(0, Math::hypot);
  }

  public double distanceTo(Plain other) {
    assertThat(List.of(rows, cols)).isEqualTo(List.of(other.rows, other.cols));
    return plus(other.times(-1)).norm();
  }

  public <T extends Numeric<?>> DeviceMatrix<T> on(
      DeviceStream s, ElementType<T> type, Layout layout) {
    DeviceMatrix<T> view = layout.allocate(s, type, rows, cols);
    s.upload(stored(type), view);
    return view;
  }

  public <T extends Numeric<?>> DeviceBuffer<T> on(DeviceStream s, ElementType<T> type) {
    return s.upload(stored(type), type);
  }

  private MemorySegment stored(ElementType<?> type) {
    MemorySegment host = Arena.ofAuto().allocate((long) byRows.length * type.byteSize());
    Values values = new Values(host.address(), Precision.of(type));
    for (int i = 0; i < byRows.length; i++) {
      values.set(i, Num.of(byRows[i]));
    }
    return host;
  }

  /** {@return a matrix, or any other view as a column} */
  public static Plain from(DeviceStream s, DeviceArray<?> view) {
    int rows = (int) (view instanceof DeviceMatrix<?> m ? m.rows() : view.asArray().count());
    int cols = view instanceof DeviceMatrix<?> m ? (int) m.cols() : 1;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment host = arena.allocate((long) rows * cols * view.type().byteSize());
      s.download(view, host);
      Values values = new Values(host.address(), Precision.of(view.type()));
      return of(rows, cols, (i, j) -> values.get((long) i * cols + j).toValue());
    }
  }
}
