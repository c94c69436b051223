package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.BF16;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.I8;
import dev.culebra.Scalar;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Small integers are exact in every type here, and so are their products. */
class MixedPrecisionTest extends BlasTest {
  private static final int[][] SHAPES = {
    {0, 2, 3}, {2, 3, 0}, {1, 1, 1}, {3, 5, 9}, {5, 3, 4}, {16, 32, 64}, {33, 17, 130}, {3, 2, 1030}
  };

  private interface Gemm<T extends Element, U extends Element> {
    void run(int alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, int beta, DeviceMatrix<U> c);
  }

  @Test
  void halves() {
    check(F16.TYPE, F32.TYPE, blas::gemmF16);
    check(BF16.TYPE, F32.TYPE, blas::gemmBF16);
  }

  @Test
  void halvesOutAreRoundedOnce() {
    check(F16.TYPE, F16.TYPE, blas::gemmRounded);
    check(BF16.TYPE, BF16.TYPE, blas::gemmRounded);
  }

  /** {@return the nearest number of so many significant bits, or the even one of two} */
  private static int rounded(int value, int bits) {
    int dropped = Math.max(0, Math.getExponent((double) value) + 1 - bits);
    return (int) Math.scalb(Math.rint(Math.scalb((double) value, -dropped)), dropped);
  }

  private int[] download(DeviceMatrix<?> matrix) {
    int[] words = new int[(int) (matrix.rows() * matrix.cols())];
    short[] halves = new short[words.length];
    stream.download(
        matrix,
        matrix.type().byteSize() == 2
            ? MemorySegment.ofArray(halves)
            : MemorySegment.ofArray(words));
    Arrays.setAll(
        words,
        i ->
            switch (matrix.type().kind()) {
              case F16 -> (int) Float.float16ToFloat(halves[i]);
              case BF16 -> (int) Float.intBitsToFloat(halves[i] << 16);
              case F32 -> (int) Float.intBitsToFloat(words[i]);
              default -> words[i];
            });
    return words;
  }

  @Test
  void bytes() {
    check(I8.TYPE, I32.TYPE, blas::gemmI8);
  }

  @Test
  void tf32WithBetaOnTheDevice() {
    check(
        F32.TYPE,
        F32.TYPE,
        (alpha, a, b, beta, c) ->
            blas.gemmTF32(Scalar.of(alpha), a, b, stream.scalar(F32.TYPE, beta), c));
  }

  private <T extends Element, U extends Element> void check(
      ElementType<T> in, ElementType<U> out, Gemm<T, U> gemm) {
    SplittableRandom random = new SplittableRandom(1);
    for (int[] shape : SHAPES) {
      for (int layout = 0; layout < 16; layout++) {
        int m = shape[0];
        int n = shape[1];
        int k = shape[2];
        int[] a = random.ints((long) m * k, -100, 100).toArray();
        int[] b = random.ints((long) k * n, -9, 10).toArray();
        int[] c = random.ints((long) m * n, -9, 10).toArray();
        int alpha = random.nextInt(-2, 3);
        int beta = random.nextInt(-1, 3);
        int offset = layout / 8;
        DeviceMatrix<U> result = matrix(out, c, m, n, (layout & 4) != 0, offset);
        gemm.run(
            alpha,
            matrix(in, a, m, k, (layout & 1) != 0, offset),
            matrix(in, b, k, n, (layout & 2) != 0, offset),
            beta,
            result);

        int[] expected = new int[m * n];
        Arrays.setAll(
            expected,
            i ->
                alpha * IntStream.range(0, k).map(l -> a[i / n * k + l] * b[l * n + i % n]).sum()
                    + beta * c[i]);
        if (out.byteSize() == 2) {
          Arrays.setAll(expected, i -> rounded(expected[i], out == F16.TYPE ? 11 : 8));
        }
        assertThat(download(result))
            .as("%s %s, layout %d", in, Arrays.toString(shape), layout)
            .isEqualTo(expected);
      }
    }
  }

  private <T extends Element> DeviceMatrix<T> matrix(
      ElementType<T> type, int[] values, int rows, int cols, boolean byRows, int offset) {
    DeviceBuffer<T> buffer =
        stream.allocate(type, values.length + offset).slice(offset, values.length);
    DeviceMatrix<T> matrix =
        byRows ? buffer.asRowMajor(rows, cols) : buffer.asColumnMajor(rows, cols);
    ByteBuffer bytes =
        ByteBuffer.allocate(values.length * type.byteSize()).order(ByteOrder.nativeOrder());
    for (int value : values) {
      switch (type.kind()) {
        case I8 -> bytes.put((byte) value);
        case F16 -> bytes.putShort(Float.floatToFloat16(value));
        case BF16 -> bytes.putShort((short) (Float.floatToIntBits(value) >> 16));
        case F32 -> bytes.putFloat(value);
        default -> bytes.putInt(value);
      }
    }
    stream.upload(MemorySegment.ofArray(bytes.array()), matrix);
    return matrix;
  }

  @Test
  void plainGemmKeepsAllOfAFloatsBitsEvenAfterTf32() {
    long n = 256;
    float fine = 1 + 0x1p-20f;
    DeviceMatrix<F32> a = stream.allocate(F32.TYPE, n * n).asColumnMajor(n, n);
    DeviceMatrix<F32> identity = stream.zeros(F32.TYPE, n * n).asColumnMajor(n, n);
    DeviceMatrix<F32> c = stream.zeros(F32.TYPE, n * n).asColumnMajor(n, n);
    stream.fill(a, fine);
    stream.fill(identity.diagonal(), 1.0);
    blas.gemmTF32(1, a, identity, 0, c);
    boolean rounds =
        device.id().startsWith("cuda")
            && !device.properties().architecture().matches("sm_[5-7]\\d");
    assertThat(stream.download(c)[7]).isBetween(1f, rounds ? 1f : fine);
    blas.gemm(1, a, identity, 0, c);
    assertThat(stream.download(c)).containsOnly(fine);
  }
}
