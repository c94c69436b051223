package dev.culebra.io;

import static dev.culebra.testing.NumpyFiles.fixture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.BF16;
import dev.culebra.C64;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.HostCsr;
import dev.culebra.I8;
import dev.culebra.U64;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NumpyReadsOursTest extends DeviceTest {
  private static final String PYTHON = System.getProperty("culebra.test.python", "");

  @TempDir Path folder;

  @BeforeEach
  void needsPython() {
    assumeFalse(PYTHON.isEmpty(), "needs -Dculebra.test.python, a Python with NumPy and SciPy");
  }

  private List<String> printed(Path file) throws Exception {
    var python =
        new ProcessBuilder(PYTHON, fixture(folder, "print_files.py").toString(), file.toString());
    return Command.run(python).succeeded().lines().toList();
  }

  @Test
  void numpyMapsAColumnMajorMatrix() throws Exception {
    Path file = folder.resolve("a.npy");
    Npy.write(stream, stream.upload(new int[] {1, 2, 3, 4, 5, 6}).asColumnMajor(2, 3), file);
    assertThat(printed(file)).containsExactly("npy <i4 (2, 3) [[1, 3, 5], [2, 4, 6]]");
  }

  @ParameterizedTest
  @EnumSource
  void numpyLoadsAnArchive(Npz.Compression compression) throws Exception {
    DeviceBuffer<F32> x = stream.upload(new float[] {1, 2, 3, 4});
    var arrays = new LinkedHashMap<String, DeviceArray<?>>();
    arrays.put("scalar", stream.scalar(U64.TYPE, -1));
    arrays.put("empty", stream.allocateArray(I8.TYPE, 0, 2));
    arrays.put("half", stream.upload(new short[] {0x3c00}, F16.TYPE));
    arrays.put("bfloat16", stream.upload(new short[] {0x4142}, BF16.TYPE));
    arrays.put("repeated", x.slice(0, 3, 2, -2).broadcast(2, 2));
    arrays.put("adjoint", x.reinterpret(C64.TYPE).asRowMajor(2, 1).conjugated().transposed());
    Path file = folder.resolve("a.npz");
    Npz.write(stream, arrays, file, compression);
    assertThat(printed(file))
        .containsExactly(
            "scalar <u8 () 18446744073709551615",
            "empty |i1 (0, 2) []",
            "half <f2 (1,) [1.0]",
            "bfloat16 |V2 (1,) [b'BA']",
            "repeated <f4 (2, 2) [[4.0, 2.0], [4.0, 2.0]]",
            "adjoint <c8 (1, 2) [[(1-2j), (3-4j)]]");
  }

  @ParameterizedTest
  @EnumSource
  void scipyLoadsASparseMatrix(Npz.Compression compression) throws Exception {
    Path file = folder.resolve("a.npz");
    Npz.writeSparse(
        HostCsr.of(
            C64.TYPE, 3, 2, new int[] {0, 1, 1, 2}, new int[] {1, 0}, new float[] {1, 2, 3, 4}),
        file,
        compression);
    assertThat(printed(file))
        .containsExactly("csr_array <c8 (3, 2) [[0j, (1+2j)], [0j, 0j], [(3+4j), 0j]]");
  }
}
