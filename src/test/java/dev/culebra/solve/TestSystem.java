package dev.culebra.solve;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.CsrMatrix;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A linear system on the host and on a device, with plain loops to judge a solution. */
final class TestSystem<T extends Numeric<?>> {
  static final List<ElementType<? extends Numeric<?>>> TYPES =
      List.of(F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE);

  final DeviceStream stream;
  final HostCsr<T> host;
  final double[] rightHand;
  final CsrMatrix<T> a;
  final DeviceBuffer<T> b;
  final DeviceBuffer<T> x;

  TestSystem(DeviceStream stream, HostCsr<T> host, double... rightHand) {
    this.stream = stream;
    this.host = host;
    this.rightHand = rightHand;
    a = stream.upload(host);
    b = upload(rightHand);
    x = stream.zeros(host.type(), host.rows());
  }

  static <T extends Numeric<?>> TestSystem<T> withRandomRightHand(
      DeviceStream stream, HostCsr<T> a) {
    return new TestSystem<>(
        stream,
        a,
        new Random(7)
            .doubles((long) parts(a.type()) * a.rows(), -1, 1)
            .map(v -> (float) v)
            .toArray());
  }

  static <T extends Numeric<?>> TestSystem<T> solvedByOnes(DeviceStream stream, HostCsr<T> a) {
    int parts = parts(a.type());
    double[] ones =
        IntStream.range(0, parts * a.cols()).mapToDouble(i -> i % parts == 0 ? 1 : 0).toArray();
    return new TestSystem<>(stream, a, times(a, ones));
  }

  static int parts(ElementType<?> type) {
    return type.kind().isComplex() ? 2 : 1;
  }

  static boolean isSingle(ElementType<?> type) {
    return type.byteSize() == Float.BYTES * parts(type);
  }

  /** Rows map a column to a real and an imaginary part, which a real type drops. */
  static <T extends Numeric<?>> HostCsr<T> matrix(
      ElementType<T> type, int order, IntFunction<Map<Integer, double[]>> rows) {
    int[] offsets = new int[order + 1];
    IntStream.Builder columns = IntStream.builder();
    DoubleStream.Builder values = DoubleStream.builder();
    for (int i = 0; i < order; i++) {
      Map<Integer, double[]> row = new TreeMap<>(rows.apply(i)).subMap(0, order);
      row.keySet().forEach(columns::add);
      row.values().forEach(value -> Arrays.stream(value, 0, parts(type)).forEach(values::add));
      offsets[i + 1] = offsets[i] + row.size();
    }
    return HostCsr.of(
        type, order, order, offsets, columns.build().toArray(), values.build().toArray());
  }

  static HostCsr<F64> dense(double[]... rows) {
    return matrix(
        F64.TYPE,
        rows.length,
        i -> {
          Map<Integer, double[]> row = new TreeMap<>();
          IntStream.range(0, rows.length).forEach(j -> row.put(j, new double[] {rows[i][j]}));
          return row;
        });
  }

  /** A dominant, uneven diagonal and four bands; Hermitian if {@code skew} is 0. */
  static <T extends Numeric<?>> HostCsr<T> banded(ElementType<T> type, int order, double skew) {
    return matrix(
        type,
        order,
        i ->
            Map.of(
                i - 17,
                new double[] {-1, -0.25},
                i - 1,
                new double[] {-1 - skew, 0.5},
                i,
                new double[] {4.5 + i % 5 * 0.25 + (i % 64 == 0 ? 32 : 0), skew},
                i + 1,
                new double[] {-1 + skew, -0.5},
                i + 17,
                new double[] {-1, 0.25}));
  }

  static double[] times(HostCsr<?> a, double[] x) {
    int parts = parts(a.type());
    double[] y = new double[parts * a.rows()];
    double[] values = a.values();
    for (int i = 0; i < a.rows(); i++) {
      for (int k = a.rowOffsets()[i]; k < a.rowOffsets()[i + 1]; k++) {
        int j = a.columns()[k];
        y[parts * i] += values[parts * k] * x[parts * j];
        if (parts == 2) {
          y[2 * i] -= values[2 * k + 1] * x[2 * j + 1];
          y[2 * i + 1] += values[2 * k] * x[2 * j + 1] + values[2 * k + 1] * x[2 * j];
        }
      }
    }
    return y;
  }

  /** For complex vectors, the real part of u* v. */
  static double dot(double[] u, double[] v) {
    return IntStream.range(0, u.length).mapToDouble(i -> u[i] * v[i]).sum();
  }

  DeviceBuffer<T> upload(double[] values) {
    float[] narrow = new float[values.length];
    IntStream.range(0, values.length).forEach(i -> narrow[i] = (float) values[i]);
    return stream.upload(
        isSingle(host.type()) ? MemorySegment.ofArray(narrow) : MemorySegment.ofArray(values),
        host.type());
  }

  double[] download(DeviceVector<T> vector) {
    double[] wide = new double[parts(host.type()) * (int) vector.length()];
    float[] narrow = new float[wide.length];
    if (isSingle(host.type())) {
      stream.download(vector, MemorySegment.ofArray(narrow));
      Arrays.setAll(wide, i -> narrow[i]);
    } else {
      stream.download(vector, MemorySegment.ofArray(wide));
    }
    return wide;
  }

  SolveResult solve(Solver<? super T> solver) {
    return solver.solve(stream, a, b, x);
  }

  double residual() {
    return residual(x);
  }

  double residual(DeviceVector<T> solution) {
    double[] product = times(host, download(solution));
    double scale = Arrays.stream(rightHand).map(Math::abs).max().orElse(1);
    double miss = 0;
    double size = 0;
    for (int i = 0; i < product.length; i++) {
      miss += Math.pow((rightHand[i] - product[i]) / scale, 2);
      size += Math.pow(rightHand[i] / scale, 2);
    }
    return Math.sqrt(miss / size);
  }
}
