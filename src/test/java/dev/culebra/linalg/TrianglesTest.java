package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F64;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Hermitian;
import dev.culebra.blas.Symmetric;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A symmetric matrix that is stored in one triangle. */
class TrianglesTest extends LinalgTest {
  /** [2 1; 1 2] has the eigenvalues 1 and 3. */
  @ParameterizedTest
  @EnumSource(Layout.class)
  void aViewNamesItsTriangle(Layout layout) {
    for (Fill fill : Fill.values()) {
      double above = fill == Fill.UPPER ? 1 : Double.NaN;
      double below = fill == Fill.LOWER ? 1 : Double.NaN;
      var a = Symmetric.of(Plain.real(2, 2, 2, above, below, 2).on(stream, F64.TYPE, layout), fill);
      DeviceBuffer<F64> out = stream.allocate(F64.TYPE, 2);
      linalg.eigh(a, out);
      assertThat(stream.download(out)).containsExactly(new double[] {1, 3}, within(1e-14));
      linalg.cholesky(a).solve(stream, stream.upload(new double[] {4, 5}), out);
      assertThat(stream.download(out)).containsExactly(new double[] {1, 2}, within(1e-14));
    }
  }

  @ParameterizedTest
  @EnumSource(Layout.class)
  void anUpperHermitianViewIsNotConjugated(Layout layout) {
    Plain root = Plain.random(C128.TYPE, 5, 5, 1);
    Plain whole = root.times(root.adjoint()).plus(Plain.identity(5));
    var a = Hermitian.of(lowerOnly(whole).adjoint().on(stream, C128.TYPE, layout), Fill.UPPER);
    DeviceBuffer<F64> values = stream.allocate(F64.TYPE, 5);
    DeviceMatrix<C128> vectors = layout.allocate(stream, C128.TYPE, 5, 5);
    linalg.eigh(a, values, vectors);
    assertThat(whole.times(read(vectors)).distanceTo(read(vectors).scaledBy(read(values))))
        .isLessThan(1e-12);

    Plain solution = Plain.random(C128.TYPE, 5, 1, 2);
    DeviceBuffer<C128> x = stream.allocate(C128.TYPE, 5);
    linalg.cholesky(a).solve(stream, whole.times(solution).on(stream, C128.TYPE), x);
    assertThat(read(x).distanceTo(solution)).isLessThan(1e-12);
  }

  @Test
  void aPlainUpperTriangleIsRefusedWithTheRemedy() {
    DeviceMatrix<F64> upper = stream.upload(new double[] {2, 1, 0, 2}).asRowMajor(2, 2);
    DeviceArray<F64> batch = stream.upload(new double[] {2, 0, 0, 2, 2, 1, 0, 2}).asArray(2, 2, 2);
    DeviceBuffer<F64> values = stream.allocate(F64.TYPE, 4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> linalg.eigh(upper, values.slice(0, 2)))
        .withMessageContaining("Symmetric.of(a, Fill.UPPER)");
    assertThatIllegalArgumentException().isThrownBy(() -> linalg.cholesky(upper));
    assertThatIllegalArgumentException().isThrownBy(() -> linalg.eigh(batch, values.asArray(2, 2)));
    assertThatIllegalArgumentException().isThrownBy(() -> linalg.cholesky(batch, batch));
    assertThat(stream.download(upper)).containsExactly(2, 1, 0, 2);
  }
}
