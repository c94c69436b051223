package dev.culebra.blas;

import static dev.culebra.blas.Model.Role.INPUT;
import static dev.culebra.blas.Model.Role.OVERWRITTEN;
import static dev.culebra.blas.Model.Role.UPDATED;
import static dev.culebra.blas.Model.Role.inputFor;
import static dev.culebra.blas.Model.Role.outputFor;
import static dev.culebra.blas.Model.matrix;
import static dev.culebra.blas.Model.vector;
import static dev.culebra.blas.Term.sum;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Model.Entries;
import dev.culebra.blas.Model.Role;
import dev.culebra.blas.Trial.Factor;
import dev.culebra.testing.DeviceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every routine against plain loops, as the reference BLAS's testers do it. */
class ConformanceTest extends DeviceTest {
  private static final List<ElementType<? extends Numeric<?>>> REAL = List.of(F32.TYPE, F64.TYPE);
  private static final List<ElementType<? extends Numeric<?>>> COMPLEX =
      List.of(C64.TYPE, C128.TYPE);
  static final List<ElementType<? extends Numeric<?>>> ALL =
      List.of(F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE);

  /** Chooses routines by name, to look into one. */
  private static final String ROUTINES = System.getProperty("culebra.test.blas.routines", ".*");

  private final List<DynamicTest> tests = new ArrayList<>();
  private int pastATile;
  private boolean batched;

  @TestFactory
  List<DynamicTest> level1() {
    pastATile = 1025;
    add("axpy copy swap", ALL, ConformanceTest::twoVectors);
    add("scal", ALL, ConformanceTest::scal);
    add("rot", ALL, ConformanceTest::rot);
    add("dot dotc asum nrm2", ALL, ConformanceTest::reduction);
    return tests;
  }

  @TestFactory
  List<DynamicTest> level2() {
    pastATile = isLarge() ? 129 : 65;
    add("gemv gbmv symv", ALL, ConformanceTest::matrixVector);
    add("sbmv spmv", REAL, ConformanceTest::matrixVector);
    add("hemv hbmv hpmv", COMPLEX, ConformanceTest::matrixVector);
    add("trmv tbmv tpmv trsv tbsv tpsv", ALL, ConformanceTest::triangularVector);
    add("ger", REAL, ConformanceTest::outerProduct);
    add("geru gerc", COMPLEX, ConformanceTest::outerProduct);
    add("syr syr2", ALL, ConformanceTest::vectorUpdate);
    add("spr spr2", REAL, ConformanceTest::vectorUpdate);
    add("her her2 hpr hpr2", COMPLEX, ConformanceTest::vectorUpdate);
    return tests;
  }

  @TestFactory
  List<DynamicTest> level3() {
    pastATile = isLarge() ? 65 : 33;
    add("gemm", ALL, ConformanceTest::gemm);
    add("symm", ALL, ConformanceTest::selfAdjointProduct);
    add("hemm", COMPLEX, ConformanceTest::selfAdjointProduct);
    add("syrk syr2k", ALL, ConformanceTest::matrixUpdate);
    add("herk her2k", COMPLEX, ConformanceTest::matrixUpdate);
    add("trmm trsm", ALL, ConformanceTest::triangularMatrix);
    add("geam", ALL, ConformanceTest::geam);
    add("dgmm", ALL, ConformanceTest::dgmm);
    return tests;
  }

  @TestFactory
  List<DynamicTest> batches() {
    batched = true;
    pastATile = 1025;
    add("axpy copy", ALL, ConformanceTest::twoVectors);
    add("scal", ALL, ConformanceTest::scal);
    add("dot dotc nrm2", ALL, ConformanceTest::reduction);
    pastATile = 17;
    add("gemv", ALL, ConformanceTest::matrixVector);
    add("gemm", ALL, ConformanceTest::gemm);
    add("trsm", ALL, ConformanceTest::triangularMatrix);
    return tests;
  }

  private void add(
      String routines, List<ElementType<? extends Numeric<?>>> types, Consumer<Trial> oneCase) {
    int large = pastATile;
    int least = (batched ? 300 : 500) * (isLarge() ? 4 : 1);
    for (String routine :
        Stream.of(routines.split(" ")).filter(name -> name.matches(ROUTINES)).toList()) {
      for (var type : types) {
        tests.add(
            DynamicTest.dynamicTest(
                routine + " " + type,
                () ->
                    new Trial(stream, type, routine)
                        .run(
                            least,
                            large,
                            t -> {
                              if (batched) {
                                t.batched();
                              }
                              oneCase.accept(t);
                            })));
      }
    }
  }

  private static void twoVectors(Trial t) {
    int n = t.size("n");
    Factor alpha = t.routine.equals("axpy") ? t.factor("alpha", true) : null;
    boolean swap = t.routine.equals("swap");
    Model x = vector(t, alpha != null ? inputFor(alpha) : swap ? UPDATED : INPUT, n);
    Model y = vector(t, alpha != null || swap ? UPDATED : OVERWRITTEN, n);
    if (alpha != null) {
      y.expect((i, _) -> alpha.value().scaling(x.at(i)).plus(y.at(i)));
      t.call(alpha, x, y);
      return;
    }
    y.expect((i, _) -> x.at(i));
    if (swap) {
      x.expect((i, _) -> y.at(i));
    }
    t.call(x, y);
  }

  private static void scal(Trial t) {
    Factor alpha = t.factor("alpha", t.each("complex", List.of(false, true)));
    Model x = vector(t, UPDATED, t.size("n"));
    x.expect((i, _) -> alpha.value().times(x.at(i)));
    t.call(alpha, x);
  }

  private static void rot(Trial t) {
    int n = t.size("n");
    Factor cosine = t.factor("cosine", false);
    Factor sine = t.factor("sine", t.each("complex", List.of(false, true)));
    Model x = vector(t, UPDATED, n);
    Model y = vector(t, UPDATED, n);
    x.expect((i, _) -> cosine.value().times(x.at(i)).plus(sine.value().times(y.at(i))));
    y.expect(
        (i, _) ->
            cosine.value().times(y.at(i)).minus(sine.value().conjugateIf(true).times(x.at(i))));
    t.call(x, y, cosine, sine);
  }

  private static void reduction(Trial t) {
    int n = t.size("n");
    int count = Math.max(1, t.count);
    Model x = vector(t, INPUT, n);
    int place = t.sheet.reserve(count + 1, Model.ROGUE);
    if (t.routine.startsWith("dot")) {
      Model y = vector(t, INPUT, n);
      t.forEachItem(
          () ->
              t.sheet.expect(
                  place + t.item,
                  sum(n, i -> x.at(i).conjugateIf(t.routine.equals("dotc")).times(y.at(i)))));
      t.call(
          x, y, t.count > 0 ? t.sheet.buffer.slice(place, count) : t.sheet.buffer.element(place));
      return;
    }
    double[] parts = new double[count + 1];
    parts[count] = t.sheet.rounded(Model.ROGUE);
    t.forEachItem(
        () ->
            parts[t.item] =
                t.routine.equals("asum")
                    ? sum(n, x::at).size()
                    : Math.sqrt(sum(n, i -> x.at(i).conjugateIf(true).times(x.at(i))).re()));
    // Real results lie two to an element of a complex sheet.
    for (int i = 0; i < count; i += t.complex ? 2 : 1) {
      double size = Math.max(parts[i], t.complex ? parts[i + 1] : 0);
      t.sheet.expect(place + (t.complex ? i / 2 : i), new Term(parts[i], parts[i + 1], size));
    }
    DeviceBuffer<?> results = t.realParts(place, count).slice(0, count);
    t.call(x, t.count > 0 ? results : results.element(0));
  }

  private static void matrixVector(Trial t) {
    int m = t.size("m");
    int n = t.routine.startsWith("g") ? t.size("n") : m;
    Factor alpha = t.factor("alpha", true);
    Factor beta = t.factor("beta", true);
    Model a =
        switch (t.routine) {
          case "gemv" -> matrix(t, "a", inputFor(alpha), m, n);
          case "gbmv" -> Structures.band(t, inputFor(alpha), m, n);
          default -> Structures.square(t, inputFor(alpha), n);
        };
    Model x = vector(t, inputFor(alpha), n);
    Model y = vector(t, outputFor(beta), m);
    y.expect(update(alpha, (i, _) -> sum(n, j -> a.at(i, j).times(x.at(j))), beta, y));
    t.call(alpha, a, x, beta, y);
  }

  private static Entries update(Factor alpha, Entries term, Factor beta, Model old) {
    return (i, j) -> alpha.value().scaling(term.at(i, j)).plus(beta.value().scaling(old.at(i, j)));
  }

  private static void triangularVector(Trial t) {
    int n = t.size("n");
    Model a = Structures.square(t, INPUT, n);
    Model x = vector(t, UPDATED, n);
    x.expect(
        t.routine.endsWith("sv")
            ? solve(n, a::at, 1, x::at)
            : (i, _) -> sum(n, j -> a.at(i, j).times(x.at(j))));
    t.call(a, x);
  }

  /** {@return the solution of a triangular system, by substitution} */
  private static Entries solve(int n, Entries a, int columns, Entries b) {
    Term[][] solution = new Term[columns][n];
    Entries[] entry = new Entries[1];
    // Each unknown asks for those that it depends on, whichever triangle that is.
    entry[0] =
        (i, col) -> {
          if (solution[col][i] == null) {
            Term rest =
                sum(
                    n,
                    j ->
                        j == i || a.at(i, j).isZero()
                            ? Term.ZERO
                            : a.at(i, j).times(entry[0].at(j, col)));
            solution[col][i] = b.at(i, col).minus(rest).over(a.at(i, i));
          }
          return solution[col][i];
        };
    return entry[0];
  }

  private static void outerProduct(Trial t) {
    int m = t.size("m");
    int n = t.size("n");
    Factor alpha = t.factor("alpha", true);
    Model x = vector(t, inputFor(alpha), m);
    Model y = vector(t, inputFor(alpha), n);
    Model a = matrix(t, "a", UPDATED, m, n);
    boolean conjugate = t.routine.equals("gerc");
    a.expect(
        (i, j) ->
            alpha.value().scaling(x.at(i).times(y.at(j).conjugateIf(conjugate))).plus(a.at(i, j)));
    t.call(alpha, x, y, a);
  }

  private static void vectorUpdate(Trial t) {
    int n = t.size("n");
    boolean hermitian = t.routine.startsWith("h");
    boolean two = t.routine.endsWith("2");
    Factor alpha = t.factor("alpha", two || !hermitian);
    Model x = vector(t, inputFor(alpha), n);
    Model y = two ? vector(t, inputFor(alpha), n) : null;
    Model a = Structures.square(t, UPDATED, n);
    if (alpha.value().isZero()) {
      Structures.makeDiagonalReal(a);
    }
    a.expect((i, j) -> rankUpdate(alpha, x, y, hermitian, i, j).plus(a.at(i, j)));
    t.call(two ? new Object[] {alpha, x, y, a} : new Object[] {alpha, x, a});
  }

  private static Term rankUpdate(Factor alpha, Model a, Model b, boolean hermitian, int i, int j) {
    Model other = b == null ? a : b;
    Term first =
        alpha
            .value()
            .scaling(sum(a.cols, k -> a.at(i, k).times(other.at(j, k).conjugateIf(hermitian))));
    return b == null
        ? first
        : first.plus(
            alpha
                .value()
                .conjugateIf(hermitian)
                .scaling(sum(a.cols, k -> b.at(i, k).times(a.at(j, k).conjugateIf(hermitian)))));
  }

  private static Entries product(Model a, Model b) {
    return (i, j) -> sum(a.cols, k -> a.at(i, k).times(b.at(k, j)));
  }

  private static void gemm(Trial t) {
    int m = t.size("m");
    int n = t.size("n");
    int k = t.size("k");
    Factor alpha = t.factor("alpha", true);
    Factor beta = t.factor("beta", true);
    Model a = matrix(t, "a", inputFor(alpha), m, k);
    Model b = matrix(t, "b", inputFor(alpha), k, n);
    Model c = matrix(t, "c", outputFor(beta), m, n);
    c.expect(update(alpha, product(a, b), beta, c));
    t.call(alpha, a, b, beta, c);
  }

  private static void selfAdjointProduct(Trial t) {
    int m = t.size("m");
    int n = t.size("n");
    Side side = t.each("side", List.of(Side.values()));
    Factor alpha = t.factor("alpha", true);
    Factor beta = t.factor("beta", true);
    Model a = Structures.square(t, inputFor(alpha), side == Side.LEFT ? m : n);
    Model b = matrix(t, "b", inputFor(alpha), m, n);
    Model c = matrix(t, "c", outputFor(beta), m, n);
    c.expect(update(alpha, side == Side.LEFT ? product(a, b) : product(b, a), beta, c));
    t.call(side, alpha, a, b, beta, c);
  }

  private static void matrixUpdate(Trial t) {
    int n = t.size("n");
    int k = t.size("k");
    boolean hermitian = t.routine.startsWith("h");
    boolean two = t.routine.endsWith("2k");
    Factor alpha = t.factor("alpha", two || !hermitian);
    Factor beta = t.factor("beta", !hermitian);
    Model a = matrix(t, "a", inputFor(alpha), n, k);
    Model b = two ? matrix(t, "b", inputFor(alpha), n, k) : null;
    Model c = Structures.square(t, outputFor(beta), n);
    if ((alpha.value().isZero() || k == 0) && beta.value().equals(Term.ONE)) {
      Structures.makeDiagonalReal(c);
    }
    c.expect(
        (i, j) -> rankUpdate(alpha, a, b, hermitian, i, j).plus(beta.value().scaling(c.at(i, j))));
    t.call(two ? new Object[] {alpha, a, b, beta, c} : new Object[] {alpha, a, beta, c});
  }

  private static void triangularMatrix(Trial t) {
    int m = t.size("m");
    int n = t.size("n");
    Side side = t.each("side", List.of(Side.values()));
    boolean left = side == Side.LEFT;
    Factor alpha = t.factor("alpha", true);
    Model a = Structures.square(t, inputFor(alpha), left ? m : n);
    Model b = matrix(t, "b", alpha.isZeroOnHost() ? OVERWRITTEN : UPDATED, m, n);
    t.forEachItem(
        () -> {
          Entries unscaled;
          if (t.routine.equals("trmm") || alpha.value().isZero()) {
            unscaled = left ? product(a, b) : product(b, a);
          } else {
            unscaled =
                left
                    ? solve(m, a::at, n, b::at)
                    : transposed(solve(n, transposed(a::at), m, transposed(b::at)));
          }
          b.expectOfItem((i, j) -> alpha.value().scaling(unscaled.at(i, j)));
        });
    t.call(side, alpha, a, b);
  }

  private static Entries transposed(Entries entries) {
    return (i, j) -> entries.at(j, i);
  }

  private static void geam(Trial t) {
    int m = t.size("m");
    int n = t.size("n");
    Factor alpha = t.factor("alpha", true);
    Factor beta = t.factor("beta", true);
    String inPlace = t.each("in place", List.of("neither", "a", "b", "both"));
    Model c = matrix(t, "c", inPlace.equals("neither") ? OVERWRITTEN : UPDATED, m, n);
    Model a = inPlace.matches("a|both") ? c : matrix(t, "a", inputFor(alpha), m, n);
    Model b =
        inPlace.matches("b|both")
            ? c
            : matrix(t, "b", beta.value().isZero() ? Role.IGNORED : INPUT, m, n);
    c.expect(update(alpha, a::at, beta, b));
    t.call(alpha, a, beta, b, c);
  }

  private static void dgmm(Trial t) {
    int m = t.size("m");
    int n = t.size("n");
    Side side = t.each("side", List.of(Side.values()));
    boolean inPlace = t.each("in place", List.of(false, true));
    Model x = vector(t, INPUT, side == Side.LEFT ? m : n);
    Model c = matrix(t, "c", inPlace ? UPDATED : OVERWRITTEN, m, n);
    Model a = inPlace ? c : matrix(t, "a", INPUT, m, n);
    c.expect((i, j) -> x.at(side == Side.LEFT ? i : j).times(a.at(i, j)));
    t.call(side, x, a, c);
  }
}
