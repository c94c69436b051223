package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.ComplexValue;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SparsePruningTest extends SparseTestBase {
  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void keepsWhatIsStrictlyAboveAThreshold(ElementType<T> type, Reference a) {
    CsrMatrix<T> matrix = upload(type, a);
    for (double threshold : new double[] {0, 2, 99}) {
      Pruning pruning = Pruning.threshold(threshold);
      Reference expected = above(a, threshold);
      assertSparse(sparse.prune(matrix, pruning), expected, 0, threshold);
      assertSparse(sparse.prune(matrix.adjoint(), pruning), expected.adjoint(), 0, threshold);
      assertSparse(sparse.prune(dense(type, a, Layout.COLUMNS), pruning), expected, 0, threshold);
    }
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void canKeepTheDiagonal(ElementType<T> type, Reference a) {
    Pruning pruning = Pruning.threshold(3).keepingDiagonal();
    Reference expected = a.where((i, j) -> i == j || a.get(i, j).abs() > 3);
    assertSparse(sparse.prune(upload(type, a), pruning), expected, 0, "sparse");
    Reference zeros = new Reference(a.rows, a.cols, (i, j) -> i == j ? Reference.ZERO : null);
    assertSparse(
        sparse.prune(dense(type, a, Layout.ROWS), pruning), expected.plus(zeros), 0, "dense");
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void dropsAPercentage(ElementType<T> type, Reference a) {
    for (int percent : new int[] {0, 35, 90, 100}) {
      Pruning pruning = Pruning.percentage(percent);
      double ofEntries = quantile(a, IntStream.of(a.places()), percent);
      assertSparse(sparse.prune(upload(type, a), pruning), above(a, ofEntries), 0, percent);
      double ofAll = quantile(a, IntStream.range(0, a.rows * a.cols), percent);
      assertSparse(sparse.prune(dense(type, a, Layout.ROWS), pruning), above(a, ofAll), 0, percent);
    }
  }

  private static double quantile(Reference a, IntStream places, int percent) {
    double[] sorted =
        places.mapToDouble(p -> a.get(p / a.cols, p % a.cols).abs()).sorted().toArray();
    int dropped = Math.ceilDiv(sorted.length * percent, 100);
    return dropped == 0 ? 0 : sorted[dropped - 1];
  }

  private static Reference above(Reference a, double threshold) {
    return a.where((i, j) -> a.get(i, j).abs() > threshold + 1e-9);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void dropsTiesButNotNaNOrInfinity(ElementType<T> type) {
    Reference a = Reference.of(1, 5, 0.1, Double.NaN, -0.25, Double.NEGATIVE_INFINITY, -0.1);
    for (Pruning rule : List.of(Pruning.threshold(0.1), Pruning.percentage(40))) {
      assertThat(sparse.download(sparse.prune(upload(type, a), rule)).columns())
          .containsExactly(1, 2, 3);
    }
    assertThat(sparse.fromDense(dense(type, a, Layout.ROWS)).nnz()).isEqualTo(5);
  }

  @Test
  void keepsDoublesThatAreTooSmallForAFloat() {
    Reference a = new Reference(1, 3, (_, j) -> new ComplexValue(Math.pow(1e-100, j + 1), 0));
    CsrMatrix<F64> pruned = sparse.prune(upload(F64.TYPE, a), Pruning.threshold(1e-250));
    assertSparse(pruned, a.where((_, j) -> j < 2), 0, "tiny");
  }

  @Test
  void refusesRulesThatMeanNothing() {
    assertThatIllegalArgumentException().isThrownBy(() -> Pruning.threshold(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> Pruning.threshold(Double.NaN));
    assertThatIllegalArgumentException().isThrownBy(() -> Pruning.percentage(101));
  }
}
