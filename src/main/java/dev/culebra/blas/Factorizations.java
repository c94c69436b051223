package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.linalg.LinalgFamily;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Batched LU. */
final class Factorizations extends Routines {

  /** A batch with at most one matrix for so many elements of each is not worth batching. */
  private static final long ELEMENTS_PER_ITEM = 1 << 15;

  Factorizations(Routines shared) {
    super(shared);
  }

  <T extends Numeric<?>> LuFactors<T> getrf(Batch<DeviceMatrix<T>> a) {
    int[] reports;
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("getrf without an info buffer");
      DeviceBuffer<I32> info = stream.allocate(I32.TYPE, a.size());
      try (info) {
        LuFactors<T> factors = getrf(a, info);
        reports = reportsOn(factors, info);
        if (Arrays.stream(reports).allMatch(report -> report == 0)) {
          return factors;
        }
        factors.close();
      }
    }
    throw singular(a, reports);
  }

  <T extends Numeric<?>> LuFactors<T> getrf(Batch<DeviceMatrix<T>> a, DeviceBuffer<I32> info) {
    Checks.sameSize("info's length", info.length(), "a's batch size", a.size());
    long order = a.size() == 0 ? 0 : a.first().rows();
    if (a.size() > 0) {
      Shapes.square(order, a.first().cols());
      require32Bits("a", a);
      a.requireWritable("a");
      Batch.repeat(info, 1).requireDisjoint("info", "a", a);
    }
    try (Invocation in = begin(a.size() == 0 ? F64.TYPE : a.first().type())) {
      if (a.size() > 0) {
        in.write(args.a, a);
      }
      in.resultTo(info, I32.TYPE);
      return in.call()
          .build(
              "an LuFactors",
              owner -> {
                DeviceBuffer<I32> pivots = in.call().allocate(owner, I32.TYPE, order * a.size());
                return factor(in, new LuFactors<>(stream, owner, a, pivots), info);
              });
    }
  }

  <T extends Numeric<?>> void getrs(LuFactors<T> a, Batch<DeviceMatrix<T>> b) {
    if (BatchedRoutines.checkOutput("b", b, "a", a.matrices)) {
      Shapes.side(Side.LEFT, a.order(), b.first());
      require32Bits("b", b);
      try (Invocation in = begin(b.firstMemory())) {
        in.read(args.a, a.matrices);
        a.enter(in, false);
        in.write(args.b, b);
        equations.solveFactored();
      }
    }
  }

  <T extends Numeric<?>> void getri(LuFactors<T> a, Batch<DeviceMatrix<T>> inverses) {
    if (BatchedRoutines.checkOutput("inverses", inverses, "a", a.matrices)) {
      Checks.sameShape("inverses", inverses.first(), "a", a.matrices.first());
      require32Bits("inverses", inverses);
      try (Invocation in = begin(inverses.firstMemory())) {
        in.read(args.a, a.matrices);
        in.write(args.c, inverses);
        a.enter(in, false);
        args.result = in.call().scratch(args.count * Integer.BYTES);
        equations.invertFactored();
      }
    }
  }

  <T extends Numeric<?>> LuFactors<T> factor(
      Invocation in, LuFactors<T> factors, DeviceBuffer<I32> info) {
    if (factors.pivots.length() == 0) {
      stream.fill(info, 0);
      return factors;
    }
    factors.enter(in, true);
    // The stored array is factored; how the matrix sees it matters only to a solve.
    args.a.transposed = false;
    args.a.conjugated = false;
    if (!tryOneByOne(in.call(), factors, info)) {
      in.run(Routine.GETRF);
    }
    // The libraries report only a pivot that is exactly 0, but the solves multiply by its inverse.
    in.run(Routine.CHECK_PIVOTS);
    return factors;
  }

  /** The batched routine gives each matrix a few threads, which is slow for a few large ones. */
  private boolean tryOneByOne(Call call, LuFactors<?> factors, DeviceBuffer<I32> info) {
    long order = factors.order();
    if (call.isCapturing() || factors.matrices.size() > order * order / ELEMENTS_PER_ITEM) {
      return false;
    }
    LinalgBackend backend;
    try {
      backend = LinalgFamily.BACKEND.on(call);
    } catch (DeviceUnavailableException optional) {
      return false;
    }
    Indices pivots = new Indices(Views.lowest(factors.pivots), false);
    Indices reports = new Indices(Views.lowest(info), false);
    for (long item = 0; item < factors.matrices.size(); item++) {
      DeviceMatrix<?> a = factors.matrices.get(item);
      Strided stored =
          Strided.of(a.isRowMajor() ? a.transposed() : a).conjugatedIf(a.isConjugated());
      try (Job job = Job.queued(stream, a.type())) {
        backend.getrf(job, stored, pivots.from(item * order), reports.from(item));
      }
    }
    return true;
  }

  int[] reportsOn(LuFactors<?> factors, DeviceBuffer<I32> info) {
    try {
      return stream.download(info);
    } catch (RuntimeException | Error e) {
      factors.close();
      throw e;
    }
  }

  <T extends Numeric<?>> SingularMatrixException singular(Batch<DeviceMatrix<T>> a, int[] reports) {
    long[] all =
        IntStream.range(0, reports.length).filter(i -> reports[i] != 0).asLongStream().toArray();
    int pivot = reports[(int) all[0]] - 1;
    DeviceMatrix<T> first = a.get(all[0]);
    DeviceVector<T> diagonal = (first.isConjugated() ? first.conjugated() : first).diagonal();
    return new SingularMatrixException(
        all, pivot, stream.getComplex(diagonal.element(pivot)).abs());
  }

  /** No vendor has these routines with 64-bit sizes. */
  static void require32Bits(String name, Batch<? extends DeviceMatrix<?>> batch) {
    DeviceMatrix<?> first = batch.first();
    long span = (Checks.end(first) - Views.lowest(first)) / first.type().byteSize();
    if (Math.max(span, batch.size()) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          name
              + " has "
              + batch.size()
              + " matrices that span "
              + span
              + " elements, but LU takes at most "
              + Integer.MAX_VALUE
              + " of either");
    }
  }
}
