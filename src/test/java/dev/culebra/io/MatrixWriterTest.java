package dev.culebra.io;

import static dev.culebra.io.Matrices.GENERAL;
import static dev.culebra.io.Matrices.complex;
import static dev.culebra.io.Matrices.dense;
import static dev.culebra.io.Matrices.real;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.C128;
import dev.culebra.io.MatrixMarket.Field;
import dev.culebra.io.MatrixMarket.Format;
import dev.culebra.io.MatrixMarket.Symmetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixWriterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "COORDINATE, REAL, GENERAL, 2 3 3/1 3 0.1/2 1 -inf/2 2 nan",
    "COORDINATE, INTEGER, SKEW_SYMMETRIC, 2 2 1/2 1 -30000000000",
    "COORDINATE, PATTERN, SYMMETRIC, 2 2 2/2 1/2 2",
    "COORDINATE, COMPLEX, HERMITIAN, 2 2 2/1 1 2.0 0.0/2 1 1.0 3.0",
    "ARRAY, REAL, GENERAL, 2 2/1.0/2.0/0.0/4.9E-324",
    "ARRAY, INTEGER, SKEW_SYMMETRIC, 3 3/1/2/3",
    "ARRAY, COMPLEX, SYMMETRIC, 2 2/1.0 2.0/3.0 4.0/5.0 6.0",
  })
  void writesEachKindOfFile(Format format, Field field, Symmetry symmetry, String body)
      throws IOException {
    String kind = Header.word(format) + " " + Header.word(field) + " " + Header.word(symmetry);
    String text = "%%MatrixMarket matrix " + kind + "\n" + body.replace('/', '\n') + "\n";
    Path file = folder.resolve("a.mtx");
    MatrixMarket.write(file, complex(text), format, field, symmetry);
    assertThat(Files.readString(file)).isEqualTo(text);
  }

  @Test
  void gzipsByName() throws IOException {
    Path file = folder.resolve("a.mtx.gz");
    MatrixMarket.write(file, complex(GENERAL + "1 2 1\n1 2 7"));
    try (var unzipped = new GZIPInputStream(Files.newInputStream(file))) {
      assertThat(unzipped)
          .hasContent("%%MatrixMarket matrix coordinate complex general\n1 2 1\n1 2 7.0 0.0\n");
    }
    assertThat(MatrixMarket.read(file).type()).isSameAs(C128.TYPE);
    assertThat(dense(MatrixMarket.read(file))).isDeepEqualTo(new double[][] {{0, 0, 7, 0}});
  }

  @Test
  void refusesToLoseValuesAndLeavesTheFileAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("a.mtx"), "precious");
    var matrix = real(GENERAL + "2 2 1\n1 2 0.5");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> MatrixMarket.write(file, matrix, Format.ARRAY, Field.REAL, Symmetry.SYMMETRIC))
        .withMessage("the entry at row 0, column 1 shows that the matrix is not symmetric");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> MatrixMarket.write(file, matrix, Format.ARRAY, Field.INTEGER, Symmetry.GENERAL))
        .withMessageContaining("is not integer");
    assertThat(file).hasContent("precious");
  }
}
