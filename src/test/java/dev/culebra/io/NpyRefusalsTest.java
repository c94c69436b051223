package dev.culebra.io;

import static dev.culebra.testing.NumpyFiles.fixture;
import static dev.culebra.testing.NumpyFiles.header;
import static dev.culebra.testing.NumpyFiles.longs;
import static dev.culebra.testing.NumpyFiles.npy;
import static dev.culebra.testing.NumpyFiles.npz;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.testing.DeviceTest;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("simulated")
class NpyRefusalsTest extends DeviceTest {
  @TempDir Path folder;

  private Path file(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("a.npy"), bytes);
  }

  /** With no room on the device, an allocation that came first would throw something else. */
  private void assertRefused(ThrowingCallable read, String... words) {
    device.pool().setLimit(device.pool().usage().usedBytes());
    try {
      assertThatThrownBy(read)
          .isInstanceOf(NpyException.class)
          .hasMessageStartingWith(folder.toString())
          .hasMessageContainingAll(words);
    } finally {
      device.pool().setLimit(device.properties().memoryBytes());
    }
  }

  private void readEntry(Path file, String name, ElementType<?> type) throws IOException {
    try (Npz archive = Npz.open(file)) {
      archive.get(name).read(stream, type);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "scalar; F64 ('<f8'), which cannot be read as F32",
        "bool; bool as U8",
        "times; datetime64",
        "strings; strings ('<U5')",
        "structured; structured type",
        "objects; pickled",
        "long_double; long doubles",
        "nine_axes; 9 axes",
        "absent; no array named absent, only [scalar, empty"
      })
  void namesWhatAnEntryHolds(String name, String cause) throws IOException {
    Path odd = fixture(folder, "odd.npz");
    assertRefused(() -> readEntry(odd, name, F32.TYPE), cause);
  }

  @Test
  void showsTheShapeOfWhatItCannotRead() throws IOException {
    try (Npz archive = Npz.open(fixture(folder, "odd.npz"))) {
      assertThat(archive.get("structured").shape()).containsExactly(2);
      assertThat(archive.get("structured").dtype()).contains("('π', '<i2')");
      assertThat(archive.get("structured").type()).isEmpty();
      assertRefused(archive.get("past_2_53")::readDoubles, "9223372036854775809");
    }
  }

  @Test
  void namesAFileOfAnotherKind() throws IOException {
    assertRefused(() -> Npy.open(fixture(folder, "odd.npz")), "zip archive");
    assertRefused(() -> Npz.open(fixture(folder, "version1.npy")), "is a .npy file");
    assertRefused(() -> Npy.open(file("\u0080\4\u0095 pickled".getBytes(ISO_8859_1))), "pickle");
    assertRefused(() -> Npy.open(file("1,2,3\n4,5,6".getBytes(ISO_8859_1))), "not a .npy file");
    assertRefused(() -> Npy.open(file("\u0093NUMPY\4\0\0\0".getBytes(ISO_8859_1))), "4.0");
    assertRefused(
        () -> Npy.open(file("\u0093NUMPY\2\0\377\377\377\377".getBytes(ISO_8859_1))),
        "4294967295 bytes");
    assertRefused(() -> Npy.open(folder), "folder");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "(1000000000000,); 8000000000000 bytes, but 8 follow",
        "(4294967296, 4294967296); no array has",
        "(99999999999999999999,); no array has",
        "(-1,); no array has",
        "(1,,); no array has",
        "(1.0,); no array has",
        "[1]; no dictionary",
        "(1,), 'more': True; no dictionary"
      })
  void refusesABadShape(String shape, String cause) throws IOException {
    Path file = file(longs(shape, 1));
    assertRefused(() -> Npy.read(stream, file, I64.TYPE), cause);
    Path zipped = npz(folder.resolve("a.npz"), Map.of("a", longs(shape, 1)));
    assertRefused(() -> readEntry(zipped, "a", I64.TYPE), "entry a.npy", cause);
  }

  @Test
  void refusesAFileThatIsCutAnywhere() throws IOException {
    byte[] plain = Files.readAllBytes(fixture(folder, "version2.npy"));
    for (int length = 0; length < plain.length; length++) {
      Path cut = file(Arrays.copyOf(plain, length));
      assertRefused(() -> Npy.read(stream, cut, F64.TYPE), "cut short");
    }
    byte[] zipped = Files.readAllBytes(fixture(folder, "zip64.npz"));
    for (int length = 0; length < zipped.length; length++) {
      Path cut = file(Arrays.copyOf(zipped, length));
      assertRefused(() -> readEntry(cut, "first", F64.TYPE), "cut short");
    }
  }

  @Test
  void refusesADeflatedEntryWhoseArchiveClaimsTooMuchAsWell() throws IOException {
    Path file = npz(folder.resolve("a.npz"), Map.of("a", longs("(100000000,)", 1, 2, 3)));
    byte[] bytes = Files.readAllBytes(file);
    int directory = new String(bytes, ISO_8859_1).indexOf("PK\1\2");
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(directory + 24, 900_000_000);
    Files.write(file, bytes);
    assertRefused(() -> readEntry(file, "a", I64.TYPE), "holds less than it claims");
  }

  @Test
  void aBadChecksumLeavesTheTargetAlone() throws IOException {
    Path file = fixture(folder, "zip64.npz");
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, ISO_8859_1).indexOf("NUMPY") + 150] ^= 1;
    Files.write(file, bytes);
    assertRefused(() -> readEntry(file, "first", F64.TYPE), "checksum");
    DeviceArray<F64> row = stream.upload(new double[] {8, 9}).asArray(1, 2);
    try (Npz archive = Npz.open(file)) {
      assertRefused(() -> archive.get("first").read(stream, 0, row), "checksum");
    }
    assertThat(stream.download(row)).containsExactly(8, 9);
  }

  @Test
  void aChangedByteOfAnArchiveGivesTheSameMatrixOrARefusal() throws IOException {
    for (String name : List.of("csr.npz", "coo_repeats.npz")) {
      Path file = fixture(folder, name);
      double[][] expected = Matrices.dense(Npz.readSparse(file));
      byte[] bytes = Files.readAllBytes(file);
      var random = new Random(1);
      int refusals = 0;
      for (int at = 0; at < bytes.length; at++) {
        byte[] changed = bytes.clone();
        changed[at] ^= (byte) random.nextInt(1, 256);
        try {
          assertThat(Matrices.dense(Npz.readSparse(Files.write(file, changed))))
              .isDeepEqualTo(expected);
        } catch (NpyException _) {
          refusals++;
        }
      }
      assertThat(refusals).isGreaterThan(bytes.length / 2);
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a mapped file cannot be cut")
  void survivesAMappedFileBeingCut() throws IOException {
    int length = 9 << 20;
    Path path = file(npy(header("|i1", false, "(" + length + ",)"), new byte[length]));
    try (Npy file = Npy.open(path);
        FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
      DeviceArray<I8> target = file.read(stream, I8.TYPE);
      channel.truncate(length / 2);
      assertRefused(() -> file.read(stream, I8.TYPE), "cut short after it was opened");
      // As if the cut had come just after that check.
      assertRefused(
          () -> new NpyUpload(file.source, file.header, 0, target).run(stream),
          "while it was read");
    }
    assertThat(stream.download(stream.upload(new int[] {1, 2}))).containsExactly(1, 2);
  }

  @Test
  void refusesARangeOrATargetThatDoesNotFit() throws IOException {
    try (Npy file = Npy.open(fixture(folder, "version1.npy"))) {
      DeviceArray<F64> row = stream.allocateArray(F64.TYPE, 1, 2);
      for (long[] range : new long[][] {{-1, 1}, {1, 2}, {0, -1}, {1, Long.MAX_VALUE}}) {
        assertThatThrownBy(() -> file.read(stream, F64.TYPE, range[0], range[1]))
            .isInstanceOf(IndexOutOfBoundsException.class);
      }
      assertThatThrownBy(() -> file.read(stream, 2, row))
          .isInstanceOf(IndexOutOfBoundsException.class);
      for (DeviceArray<F64> bad : List.of(row.reshape(2), row.reshape(2, 1), row.broadcast(2, 2))) {
        assertThatThrownBy(() -> file.read(stream, 0, bad))
            .isInstanceOf(IllegalArgumentException.class);
      }
      DeviceArray<I64> integers = stream.allocateArray(I64.TYPE, 1, 2);
      assertRefused(() -> file.read(stream, 0, integers), "F64");
    }
  }

  @Test
  void aClosedFileOrArchiveIsRefused() throws IOException {
    Npy file = Npy.open(fixture(folder, "version1.npy"));
    Npz archive = Npz.open(fixture(folder, "zip64.npz"));
    Npy entry = archive.get("first");
    entry.read(stream, F64.TYPE, 0, 1);
    for (Closeable each : List.of(file, file, archive, archive)) {
      each.close();
    }
    for (Npy closed : List.of(file, entry)) {
      assertThatThrownBy(() -> closed.read(stream, F64.TYPE))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closed");
    }
  }

  @Test
  void aReadThatFailsLateFreesItsArray() throws IOException {
    try (Npy file = Npy.open(file(longs("(2,)", 1, 2)))) {
      long before = device.pool().usage().usedBytes();
      assertThatThrownBy(() -> stream.capture(() -> readUnchecked(file)))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("captur");
      assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
    }
  }

  private void readUnchecked(Npy file) {
    try {
      file.read(stream, I64.TYPE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aRefusalLeavesNoFileOpen() throws IOException {
    Path cut = file(longs("(2,)", 1));
    Path odd = fixture(folder, "odd.npz");
    assertRefused(() -> Npy.open(cut), "cut short");
    assertRefused(() -> Npz.open(cut), "not a .npz");
    assertRefused(() -> Npz.readSparse(odd), "no sparse matrix");
    assertRefused(() -> Npy.read(stream, fixture(folder, "version1.npy"), F32.TYPE), "F64");
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      for (Path link : open.toList()) {
        assertThat(link.toFile().getCanonicalPath())
            .doesNotStartWith(folder.toRealPath().toString());
      }
    }
  }

  @Test
  void aFailedWriteLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("old"), "earlier");
    DeviceBuffer<F32> closed = stream.zeros(F32.TYPE, 3);
    closed.close();
    assertThatThrownBy(() -> Npy.write(stream, closed, file))
        .isInstanceOf(IllegalStateException.class);
    for (Npz.Compression compression : Npz.Compression.values()) {
      assertThatThrownBy(() -> Npz.write(stream, Map.of("a", closed), file, compression))
          .isInstanceOf(IllegalStateException.class);
    }
    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("old");
  }
}
