package dev.culebra.benchmarks;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.blas.Batch;
import dev.culebra.blas.Blas;
import dev.culebra.io.MatrixMarket;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Order;
import dev.culebra.primitives.Primitives;
import dev.culebra.primitives.Segments;
import dev.culebra.solve.Jacobi;
import dev.culebra.solve.Solver;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Ilu0;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The typed, checked API, used as the manual shows. */
final class CulebraPeer implements Peer {
  final DeviceStream stream;
  private final Device device;
  private final Blas blas;

  private Scope scope;

  CulebraPeer(String deviceId) {
    device = Device.open(deviceId);
    stream = device.newStream();
    blas = stream.blas();
    scope = stream.scope();
  }

  @Override
  public Work open(List<String> name) {
    return switch (name.getFirst()) {
      case "axpy" -> axpy();
      case "axpy-graph" -> replay();
      case "gemv" -> gemv(size(name));
      case "gemm" -> gemm(size(name));
      case "spmv" -> spmv(size(name));
      case "ilu0" -> factor(size(name));
      case "ilu0-apply" -> applyFactors(size(name));
      case "upload" -> upload();
      case "download" -> download();
      case "allocate" -> allocate();
      case "scal-batch" -> batchedScal(size(name));
      case "sort" ->
          onKeys((in, out) -> primitives().sort(in, Order.ASCENDING, out), size(name), size(name));
      case "scan" ->
          onKeys(
              (in, out) -> primitives().inclusiveScan(in, Expr::plus, out), size(name), size(name));
      case "scan-xor" ->
          onKeys(
              (in, out) -> primitives().inclusiveScan(in, (a, b) -> a.xor(b), out),
              size(name),
              size(name));
      case "reduce" ->
          onKeys(
              (in, out) -> primitives().reduce(in, 0, Expr::plus, out.element(0)), size(name), 1);
      case "select" -> select(size(name));
      case "row-sums" -> rowSums(size(name));
      case "sort-array" -> sortArray();
      case "map" -> map(size(name));
      case "sum" -> sum(size(name));
      case "cg" -> cg(size(name), Integer.parseInt(name.get(2)));
      case "solve" -> wholeSolve(read(name.get(1)), name.get(2));
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  static int size(List<String> name) {
    return Integer.parseInt(name.get(1));
  }

  private Primitives primitives() {
    return stream.primitives();
  }

  DeviceBuffer<F64> doubles(int length, int seed) {
    return stream.upload(Data.doubles(length, seed));
  }

  Work work(IntConsumer loop, DeviceBuffer<F64> output) {
    return Peer.work(loop, stream::synchronize, () -> digest(output));
  }

  private Work repeat(Runnable once, DoubleSupplier digest) {
    return Peer.work(Peer.loop(once), stream::synchronize, digest);
  }

  private double digest(DeviceBuffer<F64> output) {
    int step = Data.digestStep(output.length());
    double[] samples = stream.download(output.strided(0, output.length() / step, step));
    return Data.digest(samples.length, i -> samples[i]);
  }

  /** A real program's call sites have seen every precision, and the compiler knows it. */
  private void warmAllPrecisions() {
    if (device.isGpu()) {
      List.of(F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE).forEach(type -> warm(type));
    }
  }

  private <T extends Numeric<?>> void warm(ElementType<T> type) {
    DeviceBuffer<T> x = stream.zeros(type, 4);
    DeviceBuffer<T> y = stream.zeros(type, 4);
    DeviceMatrix<T> a = stream.zeros(type, 16).asColumnMajor(4, 4);
    for (int i = 0; i < 3000; i++) {
      blas.axpy(Data.alpha(i), x, y);
      blas.gemv(Data.alpha(i), a, x, 0, y);
    }
  }

  private Work axpy() {
    warmAllPrecisions();
    DeviceBuffer<F64> y = doubles(Data.SMALL_VECTOR, 2);
    return work(axpys(y), y);
  }

  private IntConsumer axpys(DeviceBuffer<F64> y) {
    DeviceBuffer<F64> x = doubles(Data.SMALL_VECTOR, 1);
    return count -> {
      for (int i = 0; i < count; i++) {
        blas.axpy(Data.alpha(i), x, y);
      }
    };
  }

  private Work replay() {
    DeviceBuffer<F64> y = doubles(Data.SMALL_VECTOR, 2);
    IntConsumer calls = axpys(y);
    DeviceGraph graph = stream.capture(() -> calls.accept(Data.CALLS_IN_A_BATCH));
    return repeat(graph::launch, () -> digest(y));
  }

  private Work gemv(int order) {
    warmAllPrecisions();
    DeviceMatrix<F64> a = doubles(order * order, 1).asColumnMajor(order, order);
    DeviceBuffer<F64> x = doubles(order, 2);
    DeviceBuffer<F64> y = stream.zeros(F64.TYPE, order);
    return work(
        count -> {
          for (int i = 0; i < count; i++) {
            blas.gemv(Data.alpha(i), a, x, 0, y);
          }
        },
        y);
  }

  private Work gemm(int order) {
    DeviceMatrix<F64> a = doubles(order * order, 1).asColumnMajor(order, order);
    DeviceMatrix<F64> b = doubles(order * order, 2).asColumnMajor(order, order);
    DeviceBuffer<F64> c = stream.zeros(F64.TYPE, (long) order * order);
    return repeat(() -> blas.gemm(1, a, b, 0, c.asColumnMajor(order, order)), () -> digest(c));
  }

  /** A Poisson matrix, an input and an output. */
  private record Grid(CsrMatrix<F64> a, DeviceBuffer<F64> in, DeviceBuffer<F64> out) {}

  private Grid grid(int side) {
    HostCsr<F64> a = Grids.poisson(3, side);
    return new Grid(stream.upload(a), doubles(a.rows(), 1), stream.zeros(F64.TYPE, a.rows()));
  }

  private Work spmv(int side) {
    Grid grid = grid(side);
    return repeat(
        () -> stream.sparse().spmv(1, grid.a, grid.in, 0, grid.out), () -> digest(grid.out));
  }

  private Work factor(int side) {
    Grid grid = grid(side);
    return repeat(
        () -> {
          try (Ilu0<F64> ilu = stream.sparse().ilu0(grid.a)) {
            ilu.apply(stream, grid.in, grid.out);
          }
        },
        () -> digest(grid.out));
  }

  private Work applyFactors(int side) {
    Grid grid = grid(side);
    Ilu0<F64> ilu = stream.sparse().ilu0(grid.a);
    return repeat(() -> ilu.apply(stream, grid.in, grid.out), () -> digest(grid.out));
  }

  private Work cg(int side, int steps) {
    Grid grid = grid(side);
    return repeat(
        () -> {
          stream.fill(grid.out, 0);
          int done =
              Solver.cg()
                  .tolerance(0)
                  .maxIterations(steps)
                  .solve(stream, grid.a, grid.in, grid.out)
                  .iterations();
          if (done != steps) {
            throw new IllegalStateException("CG stopped after " + done + " steps");
          }
        },
        () -> digest(grid.out));
  }

  private Work upload() {
    double[] host = Data.doubles(Data.TRANSFER_LENGTH, 1);
    DeviceBuffer<F64> target = stream.zeros(F64.TYPE, host.length);
    return repeat(() -> stream.upload(host, target), () -> digest(target));
  }

  private Work download() {
    DeviceBuffer<F64> source = doubles(Data.TRANSFER_LENGTH, 1);
    double[] host = new double[Data.TRANSFER_LENGTH];
    return repeat(() -> stream.download(source, host), () -> Data.digest(host));
  }

  private Work allocate() {
    return Peer.work(
        count -> {
          for (int i = 0; i < count; i++) {
            stream.allocate(F64.TYPE, Data.ALLOCATION_BYTES / Double.BYTES).close();
          }
        },
        stream::synchronize,
        () -> 0);
  }

  private Work batchedScal(int count) {
    DeviceBuffer<F64> all = doubles(count * Data.BATCHED_LENGTH, 1);
    var vectors = Batch.split(all, count);
    return repeat(() -> blas.scal(Data.SCALE, vectors), () -> digest(all));
  }

  private Work onKeys(
      BiConsumer<DeviceBuffer<I32>, DeviceBuffer<I32>> routine, int inputs, int outputs) {
    DeviceBuffer<I32> in = stream.upload(Data.integers(inputs));
    DeviceBuffer<I32> out = stream.zeros(I32.TYPE, outputs);
    return repeat(() -> routine.accept(in, out), () -> digestOfInts(out));
  }

  private double digestOfInts(DeviceBuffer<I32> output) {
    int step = Data.digestStep(output.length());
    int[] samples = stream.download(output.strided(0, output.length() / step, step));
    return Data.digest(samples.length, i -> samples[i]);
  }

  /** About half are kept, so the digest reads the first quarter. */
  private Work select(int length) {
    DeviceBuffer<I32> in = stream.upload(Data.integers(length));
    DeviceBuffer<I32> out = stream.zeros(I32.TYPE, length);
    DeviceScalar<I64> count = stream.zeros(I64.TYPE, 1).element(0);
    return repeat(
        () -> primitives().select(in, v -> v.greaterThan(0), out, count),
        () -> digestOfInts(out.slice(0, length / 4)));
  }

  /** The floats are 0 or 1, so that their sums are exact in any order. */
  private Work rowSums(int width) {
    int rows = Data.ROW_SUM_FLOATS / width;
    DeviceBuffer<F32> in = stream.allocate(F32.TYPE, Data.ROW_SUM_FLOATS);
    primitives()
        .transform(
            stream.upload(Data.integers(Data.ROW_SUM_FLOATS)),
            v -> v.greaterThan(0).cast(F32.TYPE),
            in);
    Segments segments =
        primitives()
            .segments(
                stream.upload(IntStream.rangeClosed(0, rows).map(row -> row * width).toArray()));
    DeviceBuffer<F32> out = stream.zeros(F32.TYPE, rows);
    return repeat(
        () -> primitives().segmentedReduce(in, segments, 0, Expr::plus, out),
        () -> {
          float[] sums = stream.download(out);
          int step = Data.digestStep(rows);
          return Data.digest(rows / step, i -> sums[i * step]);
        });
  }

  private Work sortArray() {
    int[] keys = Data.integers(Data.KEYS);
    int[] sorted = new int[keys.length];
    return repeat(
        () -> {
          try (DeviceBuffer<I32> onDevice = stream.upload(keys)) {
            primitives().sort(onDevice);
            stream.download(onDevice, sorted);
          }
        },
        () -> Data.digest(sorted));
  }

  private Work map(int length) {
    DeviceBuffer<F64> in = doubles(length, 1);
    DeviceBuffer<F64> out = stream.zeros(F64.TYPE, length);
    return repeat(
        () -> primitives().transform(in, v -> v.times(v).plus(1), out), () -> digest(out));
  }

  private Work sum(int length) {
    DeviceBuffer<F64> in = doubles(length, 1);
    DeviceBuffer<F64> out = stream.zeros(F64.TYPE, 1);
    return repeat(() -> primitives().sum(in, out.element(0)), () -> digest(out));
  }

  private static HostCsr<? extends Numeric<?>> read(String file) {
    try {
      return MatrixMarket.read(Path.of(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** From a matrix on the host to x on the host. The digest says whether Ax = A·1 holds to 1e-8. */
  private <T extends Numeric<?>> Work wholeSolve(HostCsr<T> host, String method) {
    double[] x = new double[host.rows() * host.type().byteSize() / Double.BYTES];
    double[] b = x.clone();
    DeviceBuffer<T> ones = stream.allocate(host.type(), host.rows());
    DeviceBuffer<T> product = stream.allocate(host.type(), host.rows());
    CsrMatrix<T> judge = stream.upload(host);
    stream.fill(ones, 1);
    judge.apply(stream, ones, product);
    stream.download(product, MemorySegment.ofArray(b));
    Solver<Numeric<?>> solver =
        switch (method.replace("+jacobi", "")) {
          case "cg" -> Solver.cg();
          case "bicgstab" -> Solver.bicgstab();
          default -> Solver.gmres();
        };
    return repeat(
        () -> {
          try (Scope _ = stream.scope()) {
            CsrMatrix<T> a = stream.upload(host);
            DeviceBuffer<T> solution = stream.zeros(host.type(), host.rows());
            Solver<? super T> chosen =
                method.endsWith("jacobi") ? solver.preconditioner(Jacobi.of(stream, a)) : solver;
            chosen.solve(stream, a, stream.upload(MemorySegment.ofArray(b), host.type()), solution);
            stream.download(solution, MemorySegment.ofArray(x));
          }
        },
        () -> {
          double size = blas.nrm2(product);
          stream
              .sparse()
              .spmv(-1, judge, stream.upload(MemorySegment.ofArray(x), host.type()), 1, product);
          return blas.nrm2(product) <= 1.01e-8 * size ? 1 : Double.NaN;
        });
  }

  @Override
  public void release() {
    scope.close();
    scope = stream.scope();
  }

  @Override
  public void close() {
    device.close();
  }
}
