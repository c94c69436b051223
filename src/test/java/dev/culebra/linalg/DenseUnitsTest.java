package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Batch;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import dev.culebra.testing.SharedFiles;
import dev.culebra.testing.Units;
import dev.culebra.testing.Units.Change;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A system that is only badly scaled is solved, a singular one refused, and no rank has units. */
class DenseUnitsTest extends LinalgTest {
  private static final int SEEDS = Integer.getInteger("culebra.test.rounds", 3);

  private static boolean isSingle(ElementType<?> type) {
    return Plain.epsilon(type) > 1e-10;
  }

  private static int digits(ElementType<?> type, int seed) {
    return (isSingle(type) ? 3 : 6) * (1 + seed % 2);
  }

  private static Plain dominant(ElementType<?> type, int rows, int cols, long seed) {
    return Plain.random(type, rows, cols, seed)
        .plus(Plain.of(rows, cols, (i, j) -> new ComplexValue(i.equals(j) ? 5 : 0, 0)));
  }

  private <T extends Numeric<?>> void assertSolves(
      String how,
      ElementType<T> type,
      Units system,
      BiConsumer<DeviceBuffer<T>, DeviceBuffer<T>> solver) {
    DeviceBuffer<T> x = stream.allocate(type, system.a().cols());
    assertThatCode(() -> solver.accept(system.b().on(stream, type), x))
        .as("%s: %s", how, system.name())
        .doesNotThrowAnyException();
    assertThat(system.errorOf(read(x)))
        .as("%s: %s", how, system.name())
        .isLessThan(isSingle(type) ? 1e-3 : 1e-10);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void squareSystemsInAnyUnitsAreSolved(ElementType<T> type) {
    for (int seed = 0; seed < SEEDS; seed++) {
      for (Change change : Change.values()) {
        for (Plain base :
            List.of(dominant(type, 9, 9, seed), Units.grid(1, 20, 3), Units.grid(4, 5, 4))) {
          Units system = Units.of(type, base, change, digits(type, seed), seed);
          DeviceMatrix<T> a = system.a().on(stream, type, Layout.values()[seed % 4]);
          DeviceMatrix<T> inverse = Layout.ROWS.allocate(stream, type, base.rows(), base.cols());
          assertSolves("solve", type, system, (b, x) -> linalg.solve(a, b, x));
          assertSolves(
              "inverse",
              type,
              system,
              (b, x) -> {
                linalg.inverse(a, inverse);
                stream.blas().gemv(1, inverse, b, 0, x);
              });
          assertSolves("qr", type, system, (b, x) -> linalg.qr(a).solve(stream, b, x));
          assertSolves(
              "leastSquares",
              type,
              system,
              (b, x) -> assertThat(linalg.leastSquares(a, b, x)).isEqualTo(base.cols()));
          if (change.keepsSymmetry() && base.rows() == 20) {
            assertSolves(
                "cholesky", type, system, (b, x) -> linalg.cholesky(a).solve(stream, b, x));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void tridiagonalSystemsInAnyUnitsAreSolved(ElementType<T> type) {
    for (int seed = 0; seed < SEEDS; seed++) {
      for (Change change : Change.values()) {
        Units system = Units.of(type, Units.grid(1, 40, 3), change, digits(type, seed), seed);
        DeviceMatrix<T> a = system.a().on(stream, type, Layout.ROWS);
        assertSolves(
            "tridiagonal",
            type,
            system,
            (b, x) -> {
              stream.copy(b, x);
              stream.sparse().solveTridiagonal(a.diagonal(-1), a.diagonal(), a.diagonal(1), x);
            });
      }
      // A rod of uneven conductivity with no fixed end.
      double[] links = new Random(seed).doubles(41, 0.1, 1).toArray();
      links[0] = links[40] = 0;
      DeviceMatrix<T> floating =
          Plain.of(
                  40,
                  40,
                  (i, j) ->
                      new ComplexValue(
                          i.equals(j) ? links[i] + links[i + 1] : -links[Math.max(i, j)], 0))
              .on(stream, type, Layout.ROWS);
      DeviceBuffer<T> b = Plain.of(40, 1, (_, _) -> new ComplexValue(1, 0)).on(stream, type);
      stream
          .sparse()
          .solveTridiagonal(floating.diagonal(-1), floating.diagonal(), floating.diagonal(1), b);
      assertThat(read(b).at(0, 0).re()).isNaN();
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void factorsComeBackInTheUsersUnits(ElementType<T> type) {
    Plain base = Units.grid(2, 3, 4);
    Units system = Units.of(type, base, Change.SYMMETRIC, 3, 1);
    DeviceMatrix<T> a = system.a().on(stream, type, Layout.ROWS);
    Lu<T> lu = linalg.lu(a);
    Qr<T> qr = linalg.qr(a);
    Cholesky<T> cholesky = linalg.cholesky(a);
    int[] rows = lu.permutation();
    Plain permuted = read(lu.lower(stream)).times(read(lu.upper(stream)));
    Plain root = read(cholesky.lower(stream));
    double[] units = system.columns();
    for (Plain product :
        List.of(
            Plain.of(
                6,
                6,
                (i, j) -> permuted.at(IntStream.range(0, 6).filter(k -> rows[k] == i).sum(), j)),
            root.times(root.adjoint()))) {
      assertNear(
          "factors",
          type,
          Plain.of(6, 6, (i, j) -> product.at(i, j).times(1 / units[i] / units[j])),
          base,
          base.norm());
    }
    assertNear(
        "Q R", type, read(qr.q(stream)).times(read(qr.r(stream))), system.a(), system.a().norm());
    // The grid has 2,415 spanning forests rooted in its boundary.
    double expected = Math.log(2415) + 2 * Arrays.stream(units).map(Math::log).sum();
    for (DenseFactors<T> factors : List.of(lu, qr, cholesky)) {
      assertThat(factors.determinant(stream).logAbs()).isCloseTo(expected, within(1e-3));
      assertThat(factors.determinant(stream).sign().re()).isCloseTo(1, within(1e-3));
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void fitsInAnyUnitsHaveFullRank(ElementType<T> type) {
    for (int seed = 0; seed < SEEDS; seed++) {
      for (Change change : List.of(Change.COLUMNS, Change.ROWS, Change.BOTH, Change.PENALTY)) {
        Units system =
            Units.of(type, dominant(type, 25, 6, seed), change, digits(type, seed), seed);
        DeviceMatrix<T> a = system.a().on(stream, type, Layout.values()[seed % 4]);
        assertSolves(
            "leastSquares",
            type,
            system,
            (b, x) -> assertThat(linalg.leastSquares(a, b, x)).isEqualTo(6));
        assertSolves("qr", type, system, (b, x) -> linalg.qr(a).solve(stream, b, x));

        Units wide = Units.of(type, dominant(type, 6, 11, seed), change, digits(type, seed), seed);
        DeviceBuffer<T> x = stream.allocate(type, 11);
        assertThat(
                linalg.leastSquares(
                    wide.a().on(stream, type, Layout.ROWS), wide.b().on(stream, type), x))
            .as(wide.name())
            .isEqualTo(6);
        Plain found = wide.a().times(read(x));
        for (int i = 0; i < 6; i++) {
          int row = i;
          double terms =
              IntStream.range(0, 11)
                  .mapToDouble(j -> wide.a().at(row, j).times(read(x).at(j, 0)).abs())
                  .sum();
          assertThat(found.at(i, 0).minus(wide.b().at(i, 0)).abs())
              .as(wide.name())
              .isLessThan(1e3 * Plain.epsilon(type) * terms);
        }
      }
    }
  }

  /** A column and its multiple share a weight in proportion to their sizes. */
  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void aDeficientFitHasTheLeastNormInTheUsersUnits(ElementType<T> type) {
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
      Units system =
          Units.of(type, dominant(type, 20, 4, seed), Change.COLUMNS, digits(type, seed), seed);
      Plain twice = Plain.of(20, 6, (i, j) -> system.a().at(i, j % 4).times(j < 4 ? 1 : 2));
      DeviceBuffer<T> x = stream.allocate(type, 6);
      assertThat(
              linalg.leastSquares(
                  twice.on(stream, type, Layout.ROWS), system.b().on(stream, type), x))
          .isEqualTo(4);
      Plain found = read(x);
      for (int j = 0; j < 6; j++) {
        ComplexValue expected = system.solution().at(j % 4, 0).times(j < 2 ? 0.2 : j < 4 ? 1 : 0.4);
        assertThat(found.at(j, 0).times(system.columns()[j % 4]).minus(expected).abs())
            .as("%s, weight %d", system.name(), j)
            .isLessThan(isSingle(type) ? 1e-3 : 1e-10);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void singularMatricesInAnyUnitsAreRefused(ElementType<T> type) {
    Plain magic = Plain.real(4, 4, 16, 2, 3, 13, 5, 11, 10, 8, 9, 7, 6, 12, 4, 14, 15, 1);
    Plain hilbert = Plain.of(15, 15, (i, j) -> new ComplexValue(1.0 / (i + j + 1), 0));
    for (int seed = 0; seed < SEEDS; seed++) {
      Plain thin = Plain.random(type, 30, 29, seed);
      for (Plain base :
          List.of(
              magic,
              hilbert,
              thin.times(thin.adjoint()),
              thin.times(Plain.random(type, 29, 30, 9)))) {
        for (Change change : List.of(Change.NONE, Change.BOTH, Change.SYMMETRIC)) {
          Units system = Units.of(type, base, change, digits(type, seed), seed);
          DeviceMatrix<T> a = system.a().on(stream, type, Layout.ROWS);
          DeviceBuffer<T> x = system.solution().on(stream, type);
          Plain before = read(x);
          for (Runnable solve :
              List.<Runnable>of(
                  () -> linalg.solve(a, x, x),
                  () -> linalg.inverse(a, a),
                  () -> linalg.qr(a).solve(stream, x, x))) {
            assertThatThrownBy(solve::run, system.name())
                .isInstanceOfSatisfying(
                    FactorisationException.class,
                    e -> assertThat(e.reason()).isEqualTo(Reason.SINGULAR));
          }
          if (change.keepsSymmetry() && base.distanceTo(base.adjoint()) == 0) {
            assertThatThrownBy(() -> linalg.cholesky(a).solve(stream, x, x), system.name())
                .isInstanceOf(FactorisationException.class);
          }
          assertThat(read(x).distanceTo(before)).isZero();
        }
      }
    }
  }

  @Test
  void singularMatricesWithNoSmallPivotAreRefusedEvenInACapture() {
    Plain steep = Plain.of(70, 70, (i, j) -> new ComplexValue(i < j ? -1 : i.equals(j) ? 1 : 0, 0));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 70);
    for (DenseFactors<F64> factors :
        List.of(
            linalg.lu(steep.on(stream, F64.TYPE, Layout.ROWS)),
            linalg.cholesky(steep.adjoint().times(steep).on(stream, F64.TYPE, Layout.ROWS)))) {
      assertThat(factors.determinant(stream).doubleValue()).isEqualTo(1);
      assertThatThrownBy(() -> stream.capture(() -> factors.solve(stream, x, x)))
          .hasMessageContaining("singular to working precision");
    }
    // Wilkinson's example, whose last column doubles at each step.
    DeviceMatrix<F64> growing =
        Plain.of(70, 70, (i, j) -> j == 69 ? new ComplexValue(1, 0) : steep.at(j, i))
            .on(stream, F64.TYPE, Layout.ROWS);
    assertThatThrownBy(() -> linalg.solve(growing, x, x)).hasMessageContaining("grow");
  }

  @Test
  void anIllConditionedMatrixIsStillSolved() {
    Plain hilbert = Plain.of(10, 10, (i, j) -> new ComplexValue(1.0 / (i + j + 1), 0));
    DeviceMatrix<F64> a = hilbert.on(stream, F64.TYPE, Layout.ROWS);
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, 10);
    for (DenseFactors<F64> factors : List.of(linalg.lu(a), linalg.cholesky(a), linalg.qr(a))) {
      factors.solve(stream, stream.upload(Arrays.copyOf(new double[] {1}, 10)), x);
      // The first element of the inverse is the square of the order.
      assertThat(stream.download(x)[0]).isCloseTo(100, within(0.1));
    }
  }

  @Test
  void inverseIterationMayGoOn() {
    for (Plain a :
        List.of(Plain.real(2, 2, 1, -1, -1, 1), Plain.real(2, 2, 0.1 + 0.2, -0.3, -0.3, 0.3))) {
      DeviceMatrix<F64> matrix = a.on(stream, F64.TYPE, Layout.ROWS);
      for (DenseFactors<F64> factors :
          List.of(linalg.allowingSingular().lu(matrix), linalg.allowingSingular().qr(matrix))) {
        DeviceBuffer<F64> x = stream.upload(new double[] {1, 0});
        factors.solve(stream, x, x);
        double[] found = stream.download(x);
        assertThat(found[0] / found[1]).isCloseTo(1, within(1e-12));
      }
    }
  }

  @Test
  void subnormalSystemsAreSolvedAndGetrfReportsThem() {
    float tiny = 0x1p-145f;
    DeviceMatrix<F32> a =
        stream.upload(new float[] {2 * tiny, tiny, tiny, 3 * tiny}).asRowMajor(2, 2);
    DeviceBuffer<F32> b = stream.upload(new float[] {4 * tiny, 7 * tiny});
    DeviceBuffer<F32> x = stream.allocate(F32.TYPE, 2);
    for (DenseFactors<F32> factors : List.of(linalg.lu(a), linalg.cholesky(a), linalg.qr(a))) {
      factors.solve(stream, b, x);
      assertThat(stream.download(x)).containsExactly(new float[] {1, 2}, within(1e-5f));
    }
    assertThatThrownBy(() -> stream.blas().getrf(Batch.repeat(a, 1)))
        .hasMessageContaining("pivot 0")
        .hasMessageContaining("cannot be inverted");
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 1_000_000})
  void aLineThroughDatesHasItsSlope(int wanted) {
    int n = limited(wanted);
    float[] years = new float[2 * n];
    float[] readings = new float[n];
    for (int i = 0; i < n; i++) {
      years[2 * i] = 1;
      years[2 * i + 1] = 2000 + i % 100 * 0.25f;
      readings[i] = 0.4f * (years[2 * i + 1] - 2000);
    }
    DeviceBuffer<F32> x = stream.allocate(F32.TYPE, 2);
    assertThat(
            linalg.leastSquares(stream.upload(years).asRowMajor(n, 2), stream.upload(readings), x))
        .isEqualTo(2);
    assertThat(stream.download(x)[1]).isCloseTo(0.4f, withinPercentage(0.5));
  }

  /** NIST's certified regressions, each to the digits that its data allow in double precision. */
  @ParameterizedTest
  @CsvSource({
    "Norris,11",
    "Pontius,10",
    "NoInt1,13",
    "NoInt2,13",
    "Filip,7",
    "Longley,10",
    "Wampler1,8",
    "Wampler2,10",
    "Wampler3,8",
    "Wampler4,7",
    "Wampler5,5"
  })
  void certifiedRegressionsPass(String name, int digits) throws Exception {
    List<String> lines = Files.readAllLines(SharedFiles.path("reference/strd/" + name + ".dat"));
    Map<Integer, Double> certified = new TreeMap<>();
    lines.stream()
        .map(line -> line.strip().split(" +", -1))
        .filter(words -> words[0].matches("B\\d+") && words.length == 3)
        .forEach(
            words ->
                certified.put(Integer.valueOf(words[0].substring(1)), Double.valueOf(words[1])));
    List<double[]> data =
        lines.stream()
            .skip(60)
            .filter(line -> !line.isBlank())
            .map(
                line ->
                    Stream.of(line.strip().split(" +", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
            .toList();
    double[] design =
        data.stream()
            .flatMapToDouble(
                row ->
                    certified.keySet().stream()
                        .mapToDouble(
                            k -> k == 0 ? 1 : row.length > 2 ? row[k] : Math.pow(row[1], k)))
            .toArray();
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, certified.size());
    long rank =
        linalg.leastSquares(
            stream.upload(design).asRowMajor(data.size(), certified.size()),
            stream.upload(data.stream().mapToDouble(row -> row[0]).toArray()),
            x);

    assertThat(rank).isEqualTo(certified.size());
    double[] found = stream.download(x);
    int at = 0;
    for (double expected : certified.values()) {
      assertThat(Math.abs(found[at++] / expected - 1)).isLessThan(Math.pow(10, -digits));
    }
  }
}
