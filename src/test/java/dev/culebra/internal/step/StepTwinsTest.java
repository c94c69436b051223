package dev.culebra.internal.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.StreamBackend;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.fft.HalfSpectra;
import dev.culebra.internal.fft.spi.Transform;
import dev.culebra.internal.krylov.Balance;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.linalg.Powers;
import dev.culebra.internal.linalg.Ranges;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.linalg.Reports;
import dev.culebra.internal.linalg.gpu.GpuLinalg;
import dev.culebra.internal.platform.Platforms;
import dev.culebra.internal.sparse.direct.Scaled;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import dev.culebra.primitives.Expr;
import dev.culebra.solve.Amg;
import dev.culebra.solve.AmgOptions;
import dev.culebra.solve.Criterion;
import dev.culebra.solve.Jacobi;
import dev.culebra.solve.Solver;
import dev.culebra.sparse.Boost;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrArrays;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.IluOptions;
import dev.culebra.sparse.Pruning;
import dev.culebra.sparse.Sparse;
import dev.culebra.sparse.SparseCholesky;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs every step's C++ body and its Java body on the same memory, and compares all that they
 * leave. The simulated GPU's memory is the host's, so both can reach it.
 */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StepTwinsTest extends DeviceTest {
  private final Set<Class<?>> compared = new HashSet<>();

  private final class Twins implements Runner {
    private final Runner gpu;

    Twins(Runner gpu) {
      this.gpu = gpu;
    }

    @Override
    public void run(Call call, Precision precision, long count, Step step) {
      call.synchronize();
      Simulator.call("remember");
      gpu.run(call, precision, count, step);
      call.synchronize();
      Simulator.call("set_aside");
      LongStream.range(0, count).forEach(step::at);
      assertThat(Simulator.call("differences", precision.real().byteSize()))
          .as("words in which the bodies of %s differ", step)
          .isZero();
      compared.add(step.getClass());
    }
  }

  @Test
  void theTwoBodiesOfEveryStepAgree() throws Exception {
    Simulator.assume();
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream s = own.newStream()) {
      try (Call call = Call.begin(s)) {
        Runner gpu = Job.STEPS.on(call);
        Field field = StreamBackend.class.getDeclaredField("extensions");
        field.setAccessible(true);
        Collections.replaceAll(
            Arrays.asList((Object[]) field.get(call.backend())), gpu, new Twins(gpu));
      }
      exercise(s, F64.TYPE);
      exercise(s, C64.TYPE);
      exercise(s, C128.TYPE);
      exerciseDense(s, F64.TYPE);
      exerciseDense(s, C64.TYPE);
      Expr<I32> keys = Expr.of(s.upload(new Random(1).ints(99, 0, 60).toArray()));
      s.primitives().evaluate(keys.positionIn(keys.slice(0, 9, 30)));
    }
    List<Class<?>> declared =
        new ClassFileImporter()
                .withImportOption(location -> !location.contains("/ffi/"))
                .importUrl(Step.class.getProtectionDomain().getCodeSource().getLocation())
                .stream()
                .filter(type -> type.isRecord() && type.isAssignableTo(Step.class))
                .<Class<?>>map(JavaClass::reflect)
                .toList();
    if (DEVICE_ID.startsWith("hip")) {
      // These serve cuDSS alone.
      compared.addAll(
          declared.stream().filter(step -> step.getNestHost() == Scaled.class).toList());
    }
    assertThat(compared).containsExactlyInAnyOrderElementsOf(declared);
    assertThat(Platforms.families().stream().flatMap(family -> family.kernels().stream()))
        .containsAll(declared.stream().map(step -> new StepSource(step, Precision.D)).toList());
  }

  private static <T extends Numeric<?>> DeviceBuffer<T> numbers(
      DeviceStream s, ElementType<T> type, int count) {
    int parts = type.kind().isComplex() ? 2 * count : count;
    DeviceBuffer<F64> drawn = s.upload(new Random(count).doubles(parts, -1, 1).toArray());
    DeviceBuffer<T> numbers = s.allocate(type, count);
    if (type.kind() == ElementKind.C64) {
      s.primitives().convert(drawn, numbers.reinterpret(F32.TYPE));
    } else {
      s.copy(drawn, numbers.reinterpret(F64.TYPE));
    }
    return numbers;
  }

  private static <R extends Real<R>, T extends Numeric<R>> void exercise(
      DeviceStream s, ElementType<T> type) {
    Sparse sparse = s.sparse();
    int n = 13;
    Random random = new Random(5);
    DeviceBuffer<I32> rows = s.upload(random.ints(60, 0, n).toArray());
    DeviceBuffer<I32> columns = s.upload(random.ints(60, 0, n).toArray());
    CsrMatrix<T> a = sparse.matrix(new CooArrays<>(n, n, rows, columns, numbers(s, type, 60)));
    DeviceBuffer<T> ones = s.allocate(type, n);
    s.fill(ones, 1);
    CsrMatrix<T> definite =
        sparse.add(1, sparse.multiply(a, a.adjoint()), 3, sparse.fromDiagonal(ones));
    sparse.matrix(sparse.toBsr(a, 3, I64.TYPE));
    sparse.toCoo(a, I32.TYPE);
    sparse.prune(sparse.toDense(a.adjoint()), Pruning.percentage(40));
    sparse.prune(a, Pruning.threshold(0.5));
    sparse.spmv(s.scalar(type, 2), a, ones, Scalar.of(3), sparse.diagonal(a).reversed());
    sparse.ic0(definite).refactor(s, definite);
    sparse.ilu0(definite, new Boost(4, 5)).lower(s);
    Jacobi.of(s, definite)
        .apply(s, numbers(s, type, (int) definite.rows()), s.allocate(type, definite.rows()));
    // These steps keep maxima as doubles, which a comparison of floats would misread.
    if (type.kind() != ElementKind.C64) {
      exerciseSolvers(s, definite);
      SparseCholesky<T> factors = sparse.cholesky(definite);
      factors.refactor(s, definite);
      factors.solve(s, ones, s.allocate(type, n));
    }
    DeviceMatrix<T> diagonals = numbers(s, type, 2 * n).asRowMajor(n, 2);
    DeviceMatrix<T> bands = numbers(s, type, 2 * n - 2).asRowMajor(n - 1, 2);
    s.fill(diagonals.row(0).element(0), 0);
    sparse.solveTridiagonalBatched(
        bands, diagonals, bands, numbers(s, type, 2 * n).asColumnMajor(n, 2));

    // The checks, on what they must refuse.
    DeviceBuffer<I32> offsets = s.upload(new int[] {0, 70, 60});
    for (Runnable refused :
        List.<Runnable>of(
            () -> sparse.matrix(new CsrArrays<>(2, n, offsets, columns, numbers(s, type, 60))),
            () -> sparse.matrix(new CooArrays<>(n, 5, rows, columns, numbers(s, type, 60))),
            () -> sparse.ilu0(a),
            () -> sparse.ilu0(definite).refactor(s, a),
            () -> sparse.ic0(sparse.add(-1, definite, 0, definite)),
            () -> Jacobi.of(s, a))) {
      assertThatThrownBy(refused::run)
          .isInstanceOfAny(IllegalArgumentException.class, ZeroPivotException.class);
    }

    ElementType<R> real = ElementType.realOf(type);
    for (int count = 3; count < 12; count++) {
      DeviceBuffer<T> pair = numbers(s, type, count);
      s.blas().rotg(pair.element(0), pair.element(1), s.scalar(real), pair.element(2));
      s.blas()
          .rotmg(
              s.scalar(real, Math.pow(100, count - 7)),
              s.scalar(real, count - 4),
              s.scalar(real, 0.5),
              s.scalar(real, count % 3),
              s.allocate(real, 5));
    }
  }

  private static <T extends Numeric<?>> void exerciseSolvers(DeviceStream s, CsrMatrix<T> a) {
    Sparse sparse = s.sparse();
    int n = (int) a.rows();
    DeviceBuffer<T> b = numbers(s, a.type(), n);
    DeviceBuffer<T> x = s.zeros(a.type(), n);
    sparse.ic0(a, IluOptions.DEFAULT.multicolour()).permutation(s);
    sparse.ilu0(a, IluOptions.DEFAULT.sweeps(2));
    Solver.cg().criterion(Criterion.SCALED).tolerance(0.1).solve(s, a, b, x);
    Balance<T> balance = new Balance<>(s, a.type(), a, false);
    balance.excess(b, x, b, 0.1);
    balance.dropRounding(x);
    balance.favourWeakRows(x);
    new Balance<>(s, a.type(), a, true).rowSizes();
    CooArrays<T, I32> triplets = sparse.toCoo(a, I32.TYPE);
    sparse.assembler(triplets).assemble(s, triplets.values());
    sparse.permute(a, s.upload(IntStream.range(0, n).map(i -> n - 1 - i).toArray()));
    sparse.multiply(a, a, sparse.multiply(a, a));

    DeviceBuffer<I32> some = s.upload(new int[] {4, 1, 4});
    sparse.submatrix(a, some, some);
    CsrMatrix<T> copy = sparse.submatrix(a, 0, 0, n, n);
    sparse.scaleRows(copy, b);
    sparse.zeroRowsAndColumns(copy, some, 2, x, b);

    // Rows that are long enough to be measured in pieces.
    DeviceMatrix<T> full = numbers(s, a.type(), 2 * 300).asRowMajor(2, 300);
    new Balance<>(s, a.type(), sparse.fromDense(full), false).rowSizes();

    // A chain that is long enough to be coarsened.
    int order = 600;
    int[] rows = IntStream.range(0, 3 * order).map(i -> i / 3).toArray();
    int[] columns = IntStream.range(0, 3 * order).map(i -> (i / 3 + i % 3 - 1) % order).toArray();
    DeviceBuffer<T> values = s.allocate(a.type(), rows.length);
    s.fill(values, -1);
    s.fill(values.strided(1, order, 3), 2.5);
    CsrMatrix<T> chain =
        sparse
            .assembler(new CooArrays<>(order, order, s.upload(rows), s.upload(columns), values))
            .matrix();
    Amg.of(s, chain).refactor(s, chain);
    Amg.of(s, chain, AmgOptions.DEFAULT.blockSize(2));

    // A rail that makes a very long row, and then unknowns with units and signs of their own.
    int nodes = 2200;
    int[] from =
        IntStream.range(0, 8 * nodes).map(k -> endOfLink(k / 4, k / 2 % 2, nodes)).toArray();
    int[] to = IntStream.range(0, 8 * nodes).map(k -> endOfLink(k / 4, k % 2, nodes)).toArray();
    DeviceBuffer<T> links = s.allocate(a.type(), from.length);
    for (int k = 0; k < 8; k++) {
      s.fill(links.strided(k, nodes, 8), (k % 4 % 3 == 0 ? 1.001 : -1) * (k < 4 ? 1 : 0.01));
    }
    CsrMatrix<T> ring =
        sparse.matrix(new CooArrays<>(nodes + 1, nodes + 1, s.upload(from), s.upload(to), links));
    DeviceBuffer<T> units = s.allocate(a.type(), nodes + 1);
    s.fill(units, 1);
    s.fill(units.strided(0, nodes / 3, 3), -4);
    sparse.scaleRows(ring, units);
    sparse.scaleColumns(ring, units);
    Amg.of(s, ring);
  }

  /** Each node has a link to the next in a ring, and one to the rail. */
  private static int endOfLink(int link, int end, int nodes) {
    return end == 0 ? link / 2 : link % 2 == 0 ? (link / 2 + 1) % nodes : nodes;
  }

  /** The simulator has none of the libraries that these steps stand around. */
  private static <T extends Numeric<?>> void exerciseDense(DeviceStream s, ElementType<T> type) {
    DeviceBuffer<T> first = numbers(s, type, 48);
    DeviceBuffer<T> second = numbers(s, type, 49).slice(0, 48);
    DeviceBuffer<I32> order = s.upload(new int[] {0, 3, 1, 2});
    s.fill(first.element(21), Double.NaN);
    s.blas().scal(1000, second);
    try (Job job = Job.queued(s, type)) {
      Strided bad = Strided.write(job.call(), first.asColumnMajor(4, 12));
      Strided a = Strided.write(job.call(), second.asColumnMajor(4, 12));
      Indices rows = new Indices(job.call().read(order).address(), false);
      Strided out = job.dense(4, 12);
      for (boolean flag : new boolean[] {false, true}) {
        Ranges.of(job, bad, 4).measure(job, bad, flag);
        Rearrangements.permuteRows(job, a, rows, out);
        Ranges ranges = Ranges.of(job, out, 4);
        ranges.measure(job, out, flag);
        ranges.shrink(job, out, flag);
        ranges.restore(job, out.values(), 3, 12);
        Ranges.shift(job, a, 3, out);
        Rearrangements.exchangeRows(job, rows, 3, flag, out);
        Powers.scale(job, out.columns(0, 4), 4, 1, rows, -1, flag ? Indices.NONE : rows);
        Rearrangements.triangle(job, a, flag, 4, out);
        Reports.firstBadPivot(job, flag ? out : bad, rows);
      }
      Rearrangements.transpose(job, out.columns(4, 4));
      Entries.dropNegligible(job, out, 0.5, a);
      Entries.raise(job, out.columns(1, 1), 600);
      Entries.invertTaus(job, out.values(), out.columns(4, 4), out.columns(9, 1));
      Rearrangements.triangle(job, a, false, 4, out);
      Reports.surveyHermitian(job, out, true, Values.NONE);
      Reports.surveyHermitian(job, a, false, job.values(12));
      Powers.scale(job, out, 4, -1, Powers.ofDiagonals(job, a), 0, Indices.NONE);
      Entries.takeMagnitudes(job, out);
      Reports.checkSquares(job, out, a.values(), rows);
      Reports.firstFailure(job, rows, 4);
      Reports.firstNotFinite(job, bad);
      GpuLinalg.pointers(job, a);
      for (long n : new long[] {2, 3}) {
        HalfSpectra.symmetrise(
            job,
            new Transform(Transform.Kind.TO_REAL, job.precision(), List.of(3L, 4L, n), 2, false),
            a.address());
      }
    }
  }
}
