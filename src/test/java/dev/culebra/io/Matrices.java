package dev.culebra.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.C128;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;

/** Small conversions that the reader's and writer's tests share. */
final class Matrices {
  static final String GENERAL = "%%MatrixMarket matrix coordinate real general\n";

  private Matrices() {}

  static HostCsr<F64> real(String text) throws IOException {
    return real(text.getBytes(UTF_8));
  }

  static HostCsr<F64> real(byte[] bytes) throws IOException {
    return MatrixMarket.read(new ByteArrayInputStream(bytes), F64.TYPE);
  }

  static HostCsr<C128> complex(String text) throws IOException {
    return MatrixMarket.read(new ByteArrayInputStream(text.getBytes(UTF_8)), C128.TYPE);
  }

  /** The rows of a matrix, with complex values as pairs, and no negative zeros. */
  static double[][] dense(HostCsr<?> matrix) {
    int width = matrix.type().kind().isComplex() ? 2 : 1;
    double[][] dense = new double[matrix.rows()][matrix.cols() * width];
    for (int row = 0; row < matrix.rows(); row++) {
      for (int k = matrix.rowOffsets()[row] * width;
          k < matrix.rowOffsets()[row + 1] * width;
          k++) {
        dense[row][matrix.columns()[k / width] * width + k % width] += matrix.values()[k];
      }
    }
    return dense;
  }

  static byte[] gzip(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
