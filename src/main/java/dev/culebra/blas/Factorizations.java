package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.internal.Call;
import dev.culebra.internal.Owner;
import dev.culebra.internal.blas.Routine;
import java.util.stream.IntStream;

/** Batched LU. */
abstract sealed class Factorizations extends BatchedRoutines permits Blas {
  Factorizations(DeviceStream stream) {
    super(stream);
  }

  /**
   * {@return the LU factors of each square matrix, which replace its elements} It blocks.
   *
   * @throws SingularMatrixException if a pivot is exactly 0; the matrices are overwritten even so
   */
  public <T extends Numeric<?>> LuFactors<T> getrf(Batch<DeviceMatrix<T>> a) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("getrf without an info buffer");
      DeviceBuffer<I32> info = stream.allocate(I32.TYPE, a.size());
      try (info) {
        LuFactors<T> factors = getrf(a, info);
        int[] reports = stream.download(info);
        long[] singular =
            IntStream.range(0, reports.length)
                .filter(i -> reports[i] != 0)
                .asLongStream()
                .toArray();
        if (singular.length > 0) {
          factors.close();
          throw new SingularMatrixException(singular, reports[(int) singular[0]] - 1);
        }
        return factors;
      }
    }
  }

  /**
   * {@return the LU factors of each square matrix, which replace its elements} It does not block.
   *
   * @param info gets, for each matrix, 0 if it is regular, or else the position from 1 of its first
   *     zero pivot; solving with such factors gives infinities or NaN
   */
  public <T extends Numeric<?>> LuFactors<T> getrf(
      Batch<DeviceMatrix<T>> a, DeviceBuffer<I32> info) {
    Checks.sameSize("info's length", info.length(), "a's batch size", a.size());
    long order = a.size() == 0 ? 0 : a.first().rows();
    if (a.size() > 0) {
      Checks.square(order, a.first().cols());
      require32Bits("a", a);
      a.requireWritable("a");
      Batch.repeat(info, 1).requireDisjoint("info", "a", a);
    }
    try (Invocation in = begin(a.size() == 0 ? F64.TYPE : a.first().type())) {
      if (a.size() > 0) {
        in.write(args.a, a);
      }
      in.resultTo(info, I32.TYPE);
      Owner owner = in.call().newOwner("an LuFactors");
      try {
        LuFactors<T> factors =
            new LuFactors<>(
                stream, owner, a, in.call().allocate(owner, I32.TYPE, order * a.size()));
        owner.standFor(factors);
        factor(in, factors, info);
        return factors;
      } catch (RuntimeException | Error e) {
        owner.close();
        throw e;
      }
    }
  }

  private void factor(Invocation in, LuFactors<?> factors, DeviceBuffer<I32> info) {
    if (factors.pivots.length() == 0) {
      stream.fill(info, 0);
      return;
    }
    factors.enter(in, true);
    // The stored array is factored; how the matrix sees it matters only to a solve.
    args.a.transposed = false;
    args.a.conjugated = false;
    in.run(Routine.GETRF);
  }

  /** Replaces each b by the solution of a x = b. */
  public <T extends Numeric<?>> void getrs(LuFactors<T> a, Batch<DeviceMatrix<T>> b) {
    if (checkOutput("b", b, "a", a.matrices)) {
      Checks.side(Side.LEFT, a.order(), b.first());
      require32Bits("b", b);
      try (Invocation in = begin(b.firstMemory())) {
        in.read(args.a, a.matrices);
        in.write(args.b, b);
        a.enter(in, false);
        equations.solveFactored();
      }
    }
  }

  /** Stores the inverse of each matrix that was factored. */
  public <T extends Numeric<?>> void getri(LuFactors<T> a, Batch<DeviceMatrix<T>> inverses) {
    if (checkOutput("inverses", inverses, "a", a.matrices)) {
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

  /** No vendor has these routines with 64-bit sizes. */
  private static void require32Bits(String name, Batch<? extends DeviceMatrix<?>> batch) {
    DeviceMatrix<?> first = batch.first();
    long span = (Checks.end(first) - Checks.start(first)) / first.type().byteSize();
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
