package dev.culebra.io;

import static dev.culebra.io.Matrices.GENERAL;
import static dev.culebra.io.Matrices.complex;
import static dev.culebra.io.Matrices.dense;
import static dev.culebra.io.Matrices.gzip;
import static dev.culebra.io.Matrices.real;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.F32;
import dev.culebra.HostCsr;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixReaderTest {
  private static final String CLEAN = GENERAL + "2 3 3\n2 3 -2.5e-1\n1 1 1.0e+00\n2 1 30\n";
  private static final double[][] CLEAN_ROWS = {{1, 0, 0}, {30, 0, -0.25}};

  static Stream<String> savedForms() {
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\uFEFF" + CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.toUpperCase(Locale.ROOT),
        "\n" + CLEAN.replace("\n", " \n\n  "),
        CLEAN.replace("e+00", "D+00").replace("e-1", "d-01"),
        CLEAN.replace("e-1", "-001"),
        CLEAN.replace("\n2 ", "\n2.000e+00 "),
        CLEAN.replace("30\n", "+30. % größer\n% the end"),
        CLEAN.replace(GENERAL, GENERAL + "% a comment\n".repeat(50_000)));
  }

  @ParameterizedTest(name = "form {index}")
  @MethodSource("savedForms")
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    assertThat(dense(real(text))).isDeepEqualTo(CLEAN_ROWS);
    assertThat(dense(real(gzip(text)))).isDeepEqualTo(CLEAN_ROWS);
  }

  @Test
  void readsConcatenatedGzipMembers() throws IOException {
    var members = new ByteArrayOutputStream();
    members.write(gzip(CLEAN.substring(0, 60)));
    members.write(gzip(CLEAN.substring(60)));
    assertThat(dense(real(members.toByteArray()))).isDeepEqualTo(CLEAN_ROWS);
  }

  @Test
  void expandsSkewSymmetricArray() throws IOException {
    var matrix = real("%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n");
    assertThat(dense(matrix)).isDeepEqualTo(new double[][] {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  }

  @Test
  void conjugatesHermitianEntries() throws IOException {
    var matrix =
        complex("%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 2 0\n2 1 1 3\n");
    assertThat(matrix.nnz()).isEqualTo(3);
    assertThat(dense(matrix)).isDeepEqualTo(new double[][] {{2, 0, 1, -3}, {1, 3, 0, 0}});
  }

  @Test
  void mirrorsEntriesFromEitherTriangle() throws IOException {
    var matrix = real("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n1 2\n3 2\n");
    assertThat(dense(matrix)).isDeepEqualTo(new double[][] {{0, 1, 0}, {1, 0, 1}, {0, 1, 0}});
  }

  @Test
  void keepsStoredZerosAndReadsVectors() throws IOException {
    var vector = complex("%%MatrixMarket vector array integer general\n3\n4\n0\n-6\n");
    assertThat(vector.values()).containsExactly(4, 0, 0, 0, -6, 0);
    assertThat(vector.cols()).isEqualTo(1);
  }

  @Test
  void readsEmptyShapes() throws IOException {
    assertThat(real(GENERAL + "0 0 0").rowOffsets()).containsExactly(0);
    assertThat(real("%%MatrixMarket matrix array real general\n2 0").rowOffsets())
        .containsExactly(0, 0, 0);
    assertThat(real("%%MatrixMarket matrix array real skew-symmetric\n0 0").nnz()).isZero();
  }

  @Test
  void readsSortedRowsWithEmptyOnesAroundThem() throws IOException {
    int entries = 150_000;
    var text = new StringBuilder(GENERAL + (entries + 9) + " 3 " + entries + "\n");
    int[] offsets = new int[entries + 10];
    for (int k = 0; k < entries; k++) {
      int row = 2 + k / 3 * 3;
      text.append(row + 1).append(' ').append(k % 3 + 1).append(" 1\n");
      offsets[row + 1]++;
    }
    Arrays.parallelPrefix(offsets, Integer::sum);
    assertThat(real(text.toString()).rowOffsets()).isEqualTo(offsets);
  }

  /** Many blocks and tasks; the shapes give long rows, short rows and more rows than entries. */
  @ParameterizedTest
  @CsvSource({"300, 400", "20000, 30", "200000, 3"})
  void sumsShuffledDuplicatesInFileOrder(int rows, int cols) throws IOException {
    var random = new Random(rows);
    int entries = 140_000;
    double[][] expected = new double[rows][2 * cols];
    var text = new StringBuilder("%%MatrixMarket matrix coordinate complex general\r\n");
    text.append(rows + " " + cols + " " + entries + "\r\n");
    for (int k = 0; k < entries; k++) {
      int row = random.nextInt(rows);
      int column = random.nextInt(cols);
      text.append(row + 1).append(' ').append(column + 1);
      for (int part = 0; part < 2; part++) {
        double value = random.nextGaussian();
        expected[row][2 * column + part] += value;
        text.append(' ').append(value);
      }
      text.append("\r\n");
    }
    HostCsr<?> matrix = complex(text.toString());
    assertThat(Arrays.deepEquals(dense(matrix), expected)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          coordinate real general/2 2 1/3 1 1          | 3 | row index 3 is out of range
          coordinate real general/2 2 1/1 0 1          | 3 | column index 0 is out of range
          coordinate real general/2 2 1/-1 1 1         | 3 | row index -1 is out of range
          coordinate real general/2 2 1/4294967297 1 1 | 3 | out of range
          coordinate real general/2 2 1/1.5 1 1        | 3 | not a whole number
          coordinate real general/2 2 1/1 1            | 3 | entry has 3, found 2
          coordinate real general/2 2 1/1 1 1 1        | 3 | entry has 3, found more
          coordinate real general/2 2 1/1 1 1,5        | 3 | decimals by a point
          coordinate real general/2 2 1/1 1 1e         | 3 | "1e" is not a number
          coordinate real general/2 2 1/1 1 1f         | 3 | "1f" is not a number
          coordinate real general/2 2 1/1 1 -.         | 3 | "-." is not a number
          coordinate real general/2 2 1/1 1 −1         | 3 | <U+2212>
          coordinate real general/2 2 1/1 1 1e999      | 3 | too large for a double
          coordinate real general/2 2 1/1 1 1//2 2 1   | 5 | more entries than the 1 declared
          coordinate real general/2 2 2/1 1 1          | 3 | 2 entries declared, 1 found
          coordinate real general/% only this          | 2 | ends before its size line
          coordinate real general/2 2                  | 2 | too few fields
          coordinate real general/2 -2 0               | 2 | outside the limits
          coordinate real general/2 2 9999999999       | 2 | outside the limits
          array real general/2 2 4                     | 2 | too many fields
          array real general/2000000000 2000000000     | 2 | past the limit
          coordinate integer general/2 2 1/1 1 1.5     | 3 | banner says integer
          coordinate real symmetric/2 3 0              | 2 | must be square
          coordinate real symmetric/2 2 2/2 1 1/1 2 1  | 4 | (2, 1) and (1, 2)
          coordinate real skew-symmetric/2 2 1/1 1 1   | 3 | zeros on its diagonal
          coordinate complex general/1 1 1/1 1 1 1     | 1 | cannot be read as F64
          coordinate quaternion general/1 1 0          | 1 | field "quaternion"
          coordinate real/1 1 0                        | 1 | bad banner
          array pattern general/1 1                    | 1 | cannot be a pattern
          """)
  void refusesWithLineAndCause(String body, int line, String cause) {
    assertThatThrownBy(() -> real("%%MatrixMarket matrix " + body.replace('/', '\n')))
        .isInstanceOfSatisfying(
            MatrixMarketException.class, e -> assertThat(e.line()).isEqualTo(line))
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void namesTheFirstBadLineOfManyBlocks(String lineBreak) {
    String run = "1 1 1.5\n".repeat(150_000);
    String text = GENERAL + "1 1 300002\n" + run + "1 1 x\n" + run + "1 1 y\n";
    assertThatThrownBy(() -> real(text.replace("\n", lineBreak)))
        .hasMessage("line 150003: the value \"x\" is not a number");
  }

  @Test
  void refusesWhatIsNotText() throws IOException {
    byte[] zipped = gzip(CLEAN);
    assertThatThrownBy(() -> real("")).hasMessage("line 1: the file is empty");
    assertThatThrownBy(() -> real(CLEAN.getBytes(UTF_16))).hasMessageContaining("ASCII or UTF-8");
    assertThatThrownBy(() -> real(CLEAN + " ".repeat(1 << 20)))
        .hasMessage("line 6: the line is longer than the limit of 256 KiB");
    for (int length : new int[] {4, 30, zipped.length - 1}) {
      assertThatThrownBy(() -> real(Arrays.copyOf(zipped, length)))
          .isInstanceOf(MatrixMarketException.class)
          .hasMessageContaining("gzip data is damaged");
    }
  }

  @Test
  void refusesAPromiseThatTheFileCannotKeep(@TempDir Path folder) throws IOException {
    String text = GENERAL + "9 9 2000000\n1 1 1\n";
    Path plain = Files.writeString(folder.resolve("a.mtx"), text);
    Path zipped = Files.write(folder.resolve("a.mtx.gz"), gzip(text));
    for (Path file : new Path[] {plain, zipped}) {
      assertThatThrownBy(() -> MatrixMarket.read(file))
          .hasMessageStartingWith("line 2: 2000000 entries declared, more than a file of");
    }
  }

  @Test
  void aValuePastTheRangeOfFloatsIsRefusedWithItsLine() throws IOException {
    byte[] file = (GENERAL + "1 2 2\n1 1 inf\n1 2 1e300\n").getBytes(UTF_8);
    assertThatIOException()
        .isThrownBy(() -> MatrixMarket.read(new ByteArrayInputStream(file), F32.TYPE))
        .withMessageContainingAll("line 4", "single precision");
    assertThat(real(file).values()).containsExactly(Double.POSITIVE_INFINITY, 1e300);
  }
}
