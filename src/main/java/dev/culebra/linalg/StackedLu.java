package dev.culebra.linalg;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.linalg.spi.Stack;
import dev.culebra.internal.linalg.spi.Systems;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import dev.culebra.primitives.Expr;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Solves a stack of systems, or finds its determinants. Many small matrices take one pass of the
 * {@link StackBackend}; a few large ones go to {@link Lu} in turn.
 */
final class StackedLu<T extends Numeric<?>> {
  /** A matrix alone costs about as long as a pass takes for so many operations. */
  private static final long OPERATIONS_PER_CALL = 1 << 20;

  /** Up to this order, factoring a matrix again costs little more than a solve with it. */
  private static final int TINY = 8;

  /** One block would take seconds over a larger matrix. */
  private static final int LARGEST_CAPTURED = 512;

  private final Work<T> work;
  private final long n;

  /** The batch's shape, and the same with 1 where a's factors are shared. */
  private final long[] batch;

  private final long[] factored;
  private final long count;
  private final Stack a;

  /** All operands have passed the gate, and none is empty. */
  private StackedLu(Work<T> work, DeviceArray<T> matrices, long[] batch) {
    this.work = work;
    this.batch = batch;
    long[] shape = matrices.shape();
    n = Shapes.fromEnd(shape, 0);
    factored = batch.clone();
    if (n > TINY && !work.call.isCapturing()) {
      Arrays.setAll(factored, axis -> Shapes.fromEnd(shape, batch.length + 1 - axis));
    }
    count = Shapes.count(factored);
    a = input(Region.of(matrices).broadcast(Shapes.followedBy(factored, n, n)), n);
  }

  /** {@return the shape of the x of a x = b} */
  static long[] solutionShape(DeviceArray<?> a, DeviceArray<?> b) {
    long[] matrices = Batches.squareShape(a);
    long[] sides = b.shape();
    long n = Shapes.fromEnd(matrices, 0);
    if (sides.length == 0 || Shapes.fromEnd(sides, sides.length == 1 ? 0 : 1) != n) {
      throw new IllegalArgumentException(
          "b is %s, but must be a vector of %d, or matrices of %d rows; a stack of vectors needs a last axis of 1"
              .formatted(b, n, n));
    }
    return sides.length == 1
        ? Batches.ending(matrices, n)
        : Shapes.followedBy(
            Shapes.broadcast(Batches.ending(matrices), Batches.ending(sides)),
            n,
            Shapes.fromEnd(sides, 0));
  }

  /**
   * Checks the operands, and solves.
   *
   * @param b null for the identity
   * @param fresh whether x is new, so that a failure may spoil it
   */
  static <T extends Numeric<?>> void solve(
      Work<T> work, DeviceArray<T> a, @Nullable DeviceArray<T> b, DeviceArray<T> x, boolean fresh) {
    work.admitOutput("x", x, work.type, b == null ? Batches.squareShape(a) : solutionShape(a, b));
    work.call.read(a);
    if (b != null) {
      Checks.type(b, work.type);
      work.call.read(b);
    }
    if (x.count() > 0) {
      boolean vector = b != null && b.shape().length == 1;
      Region target = asMatrices(x, vector);
      new StackedLu<>(work, a, Batches.ending(target.shape()))
          .solve(b == null ? null : asMatrices(b, vector).broadcast(target.shape()), target, fresh);
    }
  }

  private static Region asMatrices(DeviceArray<?> array, boolean vectors) {
    Region all = Region.of(array);
    return vectors
        ? all.with(Shapes.followedBy(all.shape(), 1), Shapes.followedBy(all.steps(), 0))
        : all;
  }

  private void solve(@Nullable Region b, Region x, boolean fresh) {
    long sides = x.count() / count / n;
    Region target = byMatrix(x);
    Region direct = fresh ? target.reshaped(count, n, sides) : null;
    Region room = direct != null ? direct : Region.scratch(work.call, x.kind(), count, n, sides);
    Stack from = b == null ? Stack.NONE : input(byMatrix(b), sides);
    Stack to = Stack.of(room);
    if (work.call.isCapturing()) {
      if (n > LARGEST_CAPTURED) {
        work.call.refuseCapture("a solve of an order above " + LARGEST_CAPTURED);
      }
      work.stacks()
          .eliminate(
              work.job,
              systems(
                  from,
                  to,
                  Systems.Products.NONE,
                  FailedCheck.Report.NOWHERE,
                  work.call.errorRecord()));
    } else if (suitsOnePass(sides)) {
      eliminate(from, to, Systems.Products.NONE);
    } else {
      for (long item = 0; item < count; item++) {
        solveAlone(item, from.member(item), to.member(item));
      }
    }
    if (direct == null) {
      Moves.copy(work.call, room, target);
    }
  }

  /** {@return sides whose axes that share a matrix's factors stand beside their columns} */
  private Region byMatrix(Region sides) {
    if (Arrays.equals(factored, batch)) {
      return sides;
    }
    int rows = batch.length;
    IntPredicate shared = axis -> factored[axis] != batch[axis];
    return sides.permuted(
        Stream.of(
                IntStream.range(0, rows).filter(shared.negate()),
                IntStream.of(rows),
                IntStream.range(0, rows).filter(shared),
                IntStream.of(rows + 1))
            .flatMapToInt(axes -> axes)
            .toArray());
  }

  /** {@return some matrices, in a copy unless they are evenly spaced} */
  private Stack input(Region all, long cols) {
    Region view = all.reshaped(count, n, cols);
    if (view == null) {
      view = Region.scratch(work.call, all.kind(), count, n, cols);
      Moves.copy(work.call, all, Region.packed(all.kind(), view.address(), all.shape()));
    }
    return Stack.of(view);
  }

  private boolean suitsOnePass(long sides) {
    long width = Math.max(n, 32);
    return n <= work.stacks().largestOrder()
        && width * width * (n + 3 * sides) <= count * OPERATIONS_PER_CALL;
  }

  private Systems systems(
      Stack b,
      Stack x,
      Systems.Products determinants,
      FailedCheck.Report report,
      long errorRecord) {
    return new Systems(count, a, b, x, determinants, work.allowsSingular, report, errorRecord);
  }

  /** It waits once. */
  private void eliminate(Stack b, Stack x, Systems.Products determinants) {
    FailedCheck failed =
        FailedCheck.during(
            work.job,
            report -> work.stacks().eliminate(work.job, systems(b, x, determinants, report, 0)));
    if (failed != null) {
      long element = failed.position() / Systems.Fault.COUNT;
      long place = element % (n * n);
      FactorisationException cause =
          switch (Systems.Fault.at(failed.position())) {
            case NOT_FINITE -> FactorisationException.notFinite(place % n, place / n);
            case ZERO_PIVOT -> FactorisationException.singular(place, true);
            case SINGULAR -> FactorisationException.singular(place, false);
            case GROWTH -> FactorisationException.growth(n);
          };
      throw cause.inBatch(positionOf(element / (n * n)));
    }
  }

  /** {@return where in the batch a factored matrix is first used; -1 if there is no batch} */
  private long positionOf(long item) {
    long[] own = Shapes.packedSteps(factored, 1);
    long[] whole = Shapes.packedSteps(batch, 1);
    return batch.length == 0
        ? -1
        : IntStream.range(0, batch.length)
            .mapToLong(axis -> item / own[axis] % factored[axis] * whole[axis])
            .sum();
  }

  private void solveAlone(long item, Strided b, Strided x) {
    work.onMember(
        positionOf(item),
        one -> {
          Lu<T> lu = Lu.of(one, one.job.temporaryOwner("an LU"), one.copyOf(a.member(item)), true);
          DeviceMatrix<T> y = b.isPresent() ? one.copyOf(b) : one.identity(n);
          lu.solve(one.stream, y, y);
          Moves.copy(one.call, Strided.of(y), x);
        });
  }

  /** Fills new, packed arrays. */
  static <T extends Numeric<?>> void determinants(
      Work<T> work, DeviceArray<T> a, Determinants<T> out) {
    work.call.read(a);
    Stream.of(out.values(), out.signs(), out.logAbs()).forEach(work.call::write);
    if (a.count() == 0) {
      work.stream.fill(out.values(), 1.0);
      work.stream.fill(out.signs(), 1.0);
      work.stream.fill(out.logAbs(), 0.0);
    } else {
      DeviceBuffer<?> logs = Spectra.reals(work, out.logAbs().count());
      new StackedLu<>(work, a, out.values().shape())
          .determinants(
              new Systems.Products(valuesOf(out.values()), valuesOf(out.signs()), valuesOf(logs)));
      work.stream.primitives().evaluate(Expr.of(logs, F64.TYPE), out.logAbs().asBuffer());
    }
  }

  private static Values valuesOf(DeviceArray<?> packed) {
    return Region.of(packed).flat().values();
  }

  private void determinants(Systems.Products out) {
    if (suitsOnePass(0)) {
      eliminate(Stack.NONE, Stack.NONE, out);
      return;
    }
    for (long next = 0; next < count; next++) {
      long item = next;
      work.onMember(
          positionOf(item),
          one -> {
            Determinant found =
                one.stream.linalg().overwriting().determinant(one.copyOf(a.member(item)));
            store(out.values().from(item), found.complexValue());
            store(out.signs().from(item), found.sign());
            store(out.logs().from(item), new ComplexValue(found.logAbs(), 0));
          });
    }
  }

  private void store(Values target, ComplexValue value) {
    Moves.fill(
        work.call,
        target.asMatrix(1, 1),
        Bits.of(target.precision().kind(), value.re(), value.im()));
  }
}
