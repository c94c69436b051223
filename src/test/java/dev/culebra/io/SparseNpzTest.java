package dev.culebra.io;

import static dev.culebra.testing.NumpyFiles.entry;
import static dev.culebra.testing.NumpyFiles.fixture;
import static dev.culebra.testing.NumpyFiles.header;
import static dev.culebra.testing.NumpyFiles.longs;
import static dev.culebra.testing.NumpyFiles.npy;
import static dev.culebra.testing.NumpyFiles.npz;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparseNpzTest {
  private static final double[][] DENSE = {
    {1, 0, 0, 2, 0, 0}, {0, 3, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0}, {4, 0, 5, 0, 0, -6}
  };

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"csr", "csr_unsorted", "csc_f4_i8", "coo_repeats", "dia_int"})
  void readsEachOfScipysFormats(String name) throws IOException {
    HostCsr<?> a = Npz.readSparse(fixture(folder, name + ".npz"));
    assertThat(a.type()).isSameAs(F64.TYPE);
    assertThat(Matrices.dense(a)).isDeepEqualTo(DENSE);
    assertThat(a.nnz()).isEqualTo(6);
  }

  @Test
  void readsComplexBlocksWithTheirZeros() throws IOException {
    HostCsr<C128> a = Npz.readSparse(fixture(folder, "bsr_complex.npz"), C128.TYPE);
    assertThat(a.nnz()).isEqualTo(24);
    for (int k = 0; k < 48; k++) {
      assertThat(Matrices.dense(a)[k / 12][k % 12])
          .isEqualTo(DENSE[k / 12][k % 12 / 2] * (1 + k % 2));
    }
  }

  @Test
  void aRepeatedTrueIsStillOne() throws IOException {
    assertThat(Npz.readSparse(fixture(folder, "coo_bool.npz")).values()).containsExactly(1);
  }

  @Test
  void aTypeThatIsAskedForMustBeTheFiles() throws IOException {
    Path file = fixture(folder, "csc_f4_i8.npz");
    assertThat(Npz.readSparse(file, F32.TYPE).floatValues()).containsExactly(1, 2, 3, 4, 5, -6);
    assertThatThrownBy(() -> Npz.readSparse(file, F64.TYPE))
        .isInstanceOf(NpyException.class)
        .hasMessageContaining("F32 ('<f4')");
  }

  @Test
  void writesTheEntriesThatScipyDoes() throws IOException {
    Path theirs = fixture(folder, "csr.npz");
    Path ours = folder.resolve("ours.npz");
    Npz.writeSparse(Npz.readSparse(theirs), ours);
    for (String name : List.of("indices", "indptr", "format", "shape", "data")) {
      assertThat(entry(ours, name)).as(name).isEqualTo(entry(theirs, name));
    }
  }

  @Test
  void anEmptyMatrixComesBack() throws IOException {
    Path file = folder.resolve("a.npz");
    Npz.writeSparse(HostCsr.of(C64.TYPE, 0, 5, new int[1], new int[0], new float[0]), file);
    assertThat(Npz.readSparse(file, C64.TYPE)).hasToString("HostCsr<C64>[0 x 5, 0 entries]");
  }

  /** A 2 x 2 matrix with the values 7 and 8, and other entries such as {@code row=0 1}. */
  private Path archive(String format, String entries) throws IOException {
    var arrays = new HashMap<String, byte[]>();
    arrays.put("format", npy(header("|S3", false, "()"), format.getBytes(US_ASCII)));
    for (String entry : ("shape=2 2/data=7 8/" + entries).split("/", -1)) {
      String[] sides = entry.split("=", -1);
      long[] values = Stream.of(sides[1].split(" ")).mapToLong(Long::parseLong).toArray();
      String shape = sides[0].equals("coords") ? "(2, 2)" : "(" + values.length + ",)";
      arrays.put(sides[0], longs(shape, values));
    }
    return npz(folder.resolve("a.npz"), arrays);
  }

  @Test
  void readsCoordsAndIgnoresSpareRoom() throws IOException {
    assertThat(Matrices.dense(Npz.readSparse(archive("coo", "coords=1 0 0 0"))))
        .isDeepEqualTo(new double[][] {{8, 0}, {7, 0}});
    assertThat(Matrices.dense(Npz.readSparse(archive("csr", "indptr=0 0 1/indices=1 0"))))
        .isDeepEqualTo(new double[][] {{0, 0}, {0, 7}});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "csr; indptr=0 1 2/indices=0 2; indices.npy: 2, at position 1, is not from 0 to 1",
        "csc; indptr=0 1 2/indices=0 4294967296; 4294967296, at position 1",
        "csr; indptr=0 2 1/indices=0 1; indptr decreases at position 2",
        "csr; indptr=1 1 2/indices=0 1; indptr starts at 1",
        "csr; indptr=0 1 3/indices=0 1; indptr.npy: 3, at position 2",
        "csr; indptr=0 2/indices=0 1; its shape is [2], but the matrix needs [3]",
        "csr; indptr=0 1 2; no array named indices",
        "coo; row=0 -1/col=0 0; row.npy: -1, at position 1",
        "coo; coords=0 1 0 2; (1, 2) at position 1",
        "coo; shape=2; two axes",
        "coo; shape=3000000000 1; shape.npy: 3000000000",
        "coo; row=0/col=0/data=9007199254740993; no double equals",
        "bsr; indptr=0 1; bsr needs 3",
        "lil; row=0 0; its format is lil"
      })
  void refusesAnInvalidMatrix(String format, String entries, String cause) {
    assertThatThrownBy(() -> Npz.readSparse(archive(format, entries)))
        .isInstanceOf(NpyException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aMatrixTooLargeForTheHeapIsRefusedBeforeAllocating() throws Exception {
    Path file = archive("coo", "shape=2000000000 2/row=0 1/col=0 1");
    var child =
        Command.java(
            "-Xmx48m", "-XX:+ExitOnOutOfMemoryError", Read.class.getName(), file.toString());
    assertThat(Command.run(child).err()).contains("2000000000 rows", "-Xmx");
  }

  static final class Read {
    public static void main(String[] arguments) throws IOException {
      System.out.print(Npz.readSparse(Path.of(arguments[0])));
    }
  }
}
