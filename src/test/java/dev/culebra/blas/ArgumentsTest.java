package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.culebra.C128;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Each illegal call names its cause, and changes nothing. */
class ArgumentsTest extends BlasTest {
  private final List<DeviceBuffer<C128>> made = new ArrayList<>();

  private DeviceBuffer<C128> v(int n) {
    made.add(stream.allocate(C128.TYPE, n));
    stream.fill(made.getLast(), 7.0);
    return made.getLast();
  }

  private DeviceMatrix<C128> m(int rows, int cols) {
    return v(rows * cols).asRowMajor(rows, cols);
  }

  private Batch<DeviceMatrix<C128>> ms(int count, int rows, int cols) {
    return Batch.split(v(count * rows * cols), count).map(piece -> piece.asRowMajor(rows, cols));
  }

  private Hermitian<DeviceMatrix<C128>> h(int n) {
    return Hermitian.of(m(n, n), Fill.UPPER);
  }

  private static Triangular<DeviceMatrix<C128>> t(DeviceMatrix<C128> a) {
    return Triangular.of(a, Fill.UPPER, Diagonal.UNIT);
  }

  private void refuses(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    made.forEach(buffer -> assertThat(terms(buffer)).containsOnly(Term.of(7, 0)));
    made.clear();
  }

  @Test
  void sizesOfVectors() {
    String lengths = "y's length is 3, but x's length is 2";
    refuses(lengths, () -> blas.axpy(1, v(2), v(3)));
    refuses(lengths, () -> blas.copy(v(2), v(3)));
    refuses(lengths, () -> blas.swap(v(2), v(3)));
    refuses(lengths, () -> blas.dotc(v(2), v(3)));
    refuses(lengths, () -> blas.dotu(v(2), v(3), v(1).element(0)));
    refuses(lengths, () -> blas.rot(v(2), v(3), 1, 0));
    refuses(lengths, () -> blas.her2(1, v(2), v(3), h(2)));
    refuses(
        "parameters' length is 4, but a modified rotation's is 5",
        () -> blas.rotm(doubles(1), doubles(1), doubles(1, 2, 3, 4)));
    refuses(
        "x's length is 2, but a's column count is 3", () -> blas.gemv(1, m(2, 3), v(2), 0, v(2)));
    refuses("y's length is 3, but a's row count is 2", () -> blas.gemv(1, m(2, 3), v(3), 0, v(3)));
    refuses(
        "y's length is 3, but a's row count is 2",
        () -> blas.gbmv(1, BandMatrix.of(m(2, 1), 2, 3, 0, 0), v(3), 0, v(3)));
    refuses("x's length is 3, but a's column count is 2", () -> blas.hemv(1, h(2), v(3), 0, v(2)));
    refuses("x's length is 3, but a's order is 2", () -> blas.trsv(t(m(2, 2)), v(3)));
    refuses("x's length is 3, but a's order is 2", () -> blas.her(1, v(3), h(2)));
    refuses("x's length is 3, but a's row count is 2", () -> blas.geru(1, v(3), v(3), m(2, 3)));
    refuses("y's length is 2, but a's column count is 3", () -> blas.gerc(1, v(2), v(2), m(2, 3)));
    refuses(
        "x's length is 2, but a's column count is 3",
        () -> blas.dgmm(Side.RIGHT, v(2), m(2, 3), m(2, 3)));
  }

  @Test
  void sizesOfMatrices() {
    refuses(
        "b's row count is 4, but a's column count is 3",
        () -> blas.gemm(1, m(2, 3), m(4, 5), 0, m(2, 5)));
    refuses(
        "c's row count is 1, but a's row count is 2",
        () -> blas.gemm(1, m(2, 3), m(3, 5), 0, m(1, 5)));
    refuses(
        "c's column count is 4, but b's column count is 5",
        () -> blas.gemm(1, m(2, 3), m(3, 5), 0, m(2, 4)));
    refuses(
        "b's column count is 3, but a's order is 2",
        () -> blas.hemm(Side.RIGHT, 1, h(2), m(2, 3), 0, m(2, 3)));
    refuses("c is 3 x 2, but b is 2 x 3", () -> blas.hemm(Side.LEFT, 1, h(2), m(2, 3), 0, m(3, 2)));
    refuses("a's row count is 3, but c's order is 2", () -> blas.herk(1, m(3, 2), 0, h(2)));
    refuses("b is 2 x 4, but a is 2 x 3", () -> blas.her2k(1, m(2, 3), m(2, 4), 0, h(2)));
    refuses(
        "b's row count is 3, but a's order is 2",
        () -> blas.trmm(Side.LEFT, 1, t(m(2, 2)), m(3, 2)));
    refuses("c is 2 x 3, but b is 3 x 2", () -> blas.geam(1, m(2, 3), 1, m(3, 2), m(2, 3)));
    refuses(
        "a's order is 3, but packed's order is 2",
        () -> blas.unpack(PackedMatrix.rowMajor(v(3), 2, Fill.UPPER), m(3, 3)));
  }

  @Test
  void structures() {
    refuses("a's row count is 2, but its column count is 3", () -> t(m(2, 3)));
    refuses(
        "storage's length is 5, but order * (order + 1) / 2 is 6",
        () -> PackedMatrix.columnMajor(v(5), 3, Fill.UPPER));
    refuses("order -3", () -> PackedMatrix.columnMajor(v(3), -3, Fill.UPPER));
    refuses(
        "column count is 2, but below + above + 1 is 3", () -> BandMatrix.of(m(4, 2), 4, 4, 1, 1));
    refuses("-1 diagonals below", () -> blas.packBand(m(2, 2), -1, 1));
    refuses("no buffer can hold", () -> blas.packBand(m(2, 4), 1L << 62, 0));
  }

  @Test
  void batches() {
    refuses("block's length is 7, which is not 2 equal pieces", () -> Batch.split(v(7), 2));
    refuses(
        "item 1 has C128[3, stride 1] and item 0 has C128[2, stride 1]",
        () -> Batch.of(List.of(v(2), v(3))));
    refuses(
        "c's batch size is 3, but a's is 2",
        () -> blas.gemm(1, ms(2, 1, 1), ms(3, 1, 1), 0, ms(3, 1, 1)));
    refuses(
        "b's row count is 1, but a's column count is 2",
        () -> blas.gemm(1, ms(2, 1, 2), ms(2, 1, 1), 0, ms(2, 1, 1)));
    refuses(
        "results' length is 1, but x's batch size is 2",
        () -> blas.nrm2(Batch.split(v(4), 2), doubles(0)));
    refuses(
        "y's length is 3, but x's length is 2",
        () -> blas.axpy(1, Batch.split(v(4), 2), Batch.split(v(6), 2)));
    refuses("a's row count is 2, but its column count is 3", () -> blas.getrf(ms(2, 2, 3)));
    refuses(
        "info's length is 1, but a's batch size is 2",
        () -> blas.getrf(ms(2, 2, 2), stream.zeros(I32.TYPE, 1)));
    DeviceBuffer<C128> elsewhere = v(9);
    refuses("the same view of each item", () -> Batch.split(v(4), 2).map(_ -> elsewhere));
  }

  @Test
  void overlaps() {
    DeviceMatrix<C128> a = m(3, 3);
    DeviceBuffer<C128> x = v(4);
    refuses("y overlaps x", () -> blas.axpy(1, x.slice(0, 3), x.slice(1, 3)));
    refuses("y overlaps x", () -> blas.copy(x, x.reversed()));
    refuses("y overlaps x", () -> blas.rot(x, x, 1, 0));
    refuses("result overlaps x", () -> blas.dotu(x, v(4), x.element(3)));
    refuses("y overlaps a", () -> blas.gemv(1, a, v(3), 0, a.row(2)));
    refuses("a overlaps y", () -> blas.geru(1, v(3), a.diagonal(), a));
    refuses("c overlaps b", () -> blas.gemm(1, m(3, 3), a, 0, a));
    refuses("c overlaps a", () -> blas.geam(1, a.transposed(), 1, m(3, 3), a));
    refuses("b overlaps a", () -> blas.trsm(Side.LEFT, 1, t(a), a));
    refuses("the items of x overlap each other", () -> blas.scal(2, Batch.repeat(x, 2)));
    refuses(
        "the items of x overlap each other",
        () -> blas.scal(2, Batch.of(List.of(x.slice(1, 2), v(2), x.slice(0, 2)))));
    refuses("y overlaps x", () -> blas.copy(Batch.rows(a), Batch.columns(a)));

    // Views that only interleave are apart.
    blas.axpy(1, a.column(0), a.column(1));
    blas.axpy(
        2, Batch.rows(a).map(row -> row.slice(0, 1)), Batch.rows(a).map(row -> row.slice(2, 1)));
    assertThat(realsOf(a.row(2))).containsExactly(7, 14, 21);
  }

  @Test
  @SuppressWarnings("unchecked")
  void operandsThatJavacCannotJudge() {
    DeviceBuffer<C128> disguised = (DeviceBuffer<C128>) (DeviceBuffer<?>) doubles(1, 2);
    refuses("must hold C128", () -> blas.axpy(1, disguised, v(2)));
    try (Device other = Device.open("host");
        DeviceStream s = other.newStream()) {
      refuses("belongs to another Device", () -> blas.axpy(1, s.zeros(C128.TYPE, 2), v(2)));
    }
    disguised.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> blas.nrm2(disguised))
        .withMessageContaining("closed");
  }
}
