package dev.culebra.io;

import static dev.culebra.testing.NumpyFiles.entry;
import static dev.culebra.testing.NumpyFiles.fixture;
import static dev.culebra.testing.NumpyFiles.header;
import static dev.culebra.testing.NumpyFiles.npy;
import static dev.culebra.testing.NumpyFiles.npz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("simulated")
class NpyTest extends DeviceTest {
  @TempDir Path folder;

  static final Map<String, ElementType<?>> TYPES =
      Map.ofEntries(
          Map.entry("i1", I8.TYPE),
          Map.entry("i2", I16.TYPE),
          Map.entry("i4", I32.TYPE),
          Map.entry("i8", I64.TYPE),
          Map.entry("u1", U8.TYPE),
          Map.entry("u2", U16.TYPE),
          Map.entry("u4", U32.TYPE),
          Map.entry("u8", U64.TYPE),
          Map.entry("f2", F16.TYPE),
          Map.entry("f4", F32.TYPE),
          Map.entry("f8", F64.TYPE),
          Map.entry("c8", C64.TYPE),
          Map.entry("c16", C128.TYPE));

  static List<String> codes() {
    return TYPES.keySet().stream().sorted().toList();
  }

  /** The numbers of typed.npz, row by row. */
  private static double[] numbers(String code) {
    int parts = code.startsWith("c") ? 2 : 1;
    return IntStream.range(0, 24 * parts)
        .mapToDouble(
            k -> k % parts == 1 ? k / 2 : 5 * (k / parts) + (code.startsWith("u") ? 1 : -49))
        .toArray();
  }

  private static byte[] stored(String code) {
    ByteBuffer bytes =
        ByteBuffer.allocate(24 * TYPES.get(code).byteSize()).order(ByteOrder.LITTLE_ENDIAN);
    for (double number : numbers(code)) {
      switch (code) {
        case "i1", "u1" -> bytes.put((byte) number);
        case "i2", "u2" -> bytes.putShort((short) number);
        case "i4", "u4" -> bytes.putInt((int) number);
        case "i8", "u8" -> bytes.putLong((long) number);
        case "f2" -> bytes.putShort(Float.floatToFloat16((float) number));
        case "f4", "c8" -> bytes.putFloat((float) number);
        default -> bytes.putDouble(number);
      }
    }
    return bytes.array();
  }

  private byte[] bytesOf(DeviceArray<?> array) {
    byte[] bytes = new byte[(int) array.count() * array.type().byteSize()];
    stream.download(array, MemorySegment.ofArray(bytes));
    return bytes;
  }

  @ParameterizedTest
  @MethodSource("codes")
  void readsNumpysFilesInEitherOrderAndByteOrder(String code) throws IOException {
    Path typed = fixture(folder, "typed.npz");
    ElementType<?> type = TYPES.get(code);
    byte[] expected = stored(code);
    try (Npz archive = Npz.open(typed)) {
      for (String layout : List.of("_little_C", "_little_F", "_big_C", "_big_F")) {
        Path file = Files.write(folder.resolve("a.npy"), entry(typed, code + layout));
        DeviceArray<?> array = Npy.read(stream, file, type);
        assertThat(array.shape()).containsExactly(2, 3, 4);
        assertThat(array.strides()).containsExactly(12, 4, 1);
        assertThat(bytesOf(array)).as(layout).isEqualTo(expected);

        Npy entry = archive.get(code + layout);
        assertThat(entry.type()).contains(type);
        assertThat(entry.readDoubles()).as(layout).isEqualTo(numbers(code));
        assertThat(bytesOf(entry.read(stream, type, 1, 1)))
            .as(layout)
            .isEqualTo(Arrays.copyOfRange(expected, expected.length / 2, expected.length));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("codes")
  void writesTheBytesThatNumpyDoes(String code) throws IOException {
    Path typed = fixture(folder, "typed.npz");
    Path file = folder.resolve("a.npy");
    MemorySegment byRows = MemorySegment.ofArray(stored(code));
    Npy.write(stream, stream.upload(byRows, TYPES.get(code)).asArray(2, 3, 4), file);
    assertThat(file).hasBinaryContent(entry(typed, code + "_little_C"));

    DeviceArray<?> byColumns = stream.allocateArray(TYPES.get(code), 4, 3, 2).permute(2, 1, 0);
    stream.upload(byRows, byColumns);
    Npy.write(stream, byColumns, file);
    assertThat(file).hasBinaryContent(entry(typed, code + "_little_F"));
  }

  @Test
  void readsEachVersionAndZip64() throws IOException {
    for (String name : List.of("version1.npy", "version2.npy", "version3.npy")) {
      assertThat(stream.download(Npy.read(stream, fixture(folder, name), F64.TYPE)))
          .containsExactly(4, 1, 2, 3);
    }
    try (Npz archive = Npz.open(fixture(folder, "zip64.npz"))) {
      assertThat(archive.names()).containsExactly("first", "second");
      assertThat(stream.download(archive.get("second").read(stream, F64.TYPE)))
          .containsExactly(-4, -1, -2, -3);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1L, 2L), }  \n",
        "{\"shape\":(1,2,),\"fortran_order\":True,\"descr\":\"u1\"}",
        " { 'descr' : '<u1' ,\r\n\t'fortran_order' : False , 'shape' : ( 1 , 2 ) } "
      })
  void readsTheHeadersOfOtherWriters(String header) throws IOException {
    Path file = Files.write(folder.resolve("a.npy"), npy(header, new byte[] {7, 8, 9}));
    DeviceArray<U8> array = Npy.read(stream, file, U8.TYPE);
    assertThat(array.shape()).containsExactly(1, 2);
    assertThat(stream.download(array)).containsExactly(7, 8);
  }

  @Test
  void readsAndWritesScalarsAndEmptyArrays() throws IOException {
    Path odd = fixture(folder, "odd.npz");
    Path file = folder.resolve("a.npy");
    try (Npz archive = Npz.open(odd)) {
      DeviceArray<F64> scalar = archive.get("scalar").read(stream, F64.TYPE);
      assertThat(scalar.shape()).isEmpty();
      assertThat(stream.download(scalar)).containsExactly(2.5);
      Npy.write(stream, stream.scalar(F64.TYPE, 2.5), file);
      assertThat(file).hasBinaryContent(entry(odd, "scalar"));

      DeviceArray<F32> empty = archive.get("empty").read(stream, F32.TYPE);
      assertThat(empty.shape()).containsExactly(3, 0, 2);
      Npy.write(stream, empty, file);
      assertThat(file).hasBinaryContent(entry(odd, "empty"));
    }
  }

  @Test
  void readsBoolsTimesAndBfloat16AsTheTypesWithTheirBits() throws IOException {
    try (Npz archive = Npz.open(fixture(folder, "odd.npz"))) {
      assertThat(stream.download(archive.get("bool").read(stream, U8.TYPE)))
          .containsExactly(1, 0, 1);
      assertThat(archive.get("times").dtype()).isEqualTo(">M8[s]");
      assertThat(stream.download(archive.get("times").read(stream, I64.TYPE)))
          .containsExactly(86_400, Long.MIN_VALUE);

      Path file = folder.resolve("a.npy");
      Npy.write(stream, archive.get("bfloat16").read(stream, BF16.TYPE), file);
      try (Npy again = Npy.open(file)) {
        assertThat(again.type()).contains(BF16.TYPE);
        assertThat(again.readDoubles()).containsExactly(1, -2.5);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void writesAnyView(Npz.Compression compression) throws IOException {
    DeviceArray<F32> a = stream.upload(new float[] {0, 1, 2, 3, 4, 5}).asArray(2, 3);
    var views = new LinkedHashMap<String, DeviceArray<?>>();
    views.put("strided", a.slice(1, 2, 2, -2));
    views.put("broadcast", a.at(1, 1).broadcast(2, 2));
    views.put("layer/π", a.asBuffer().reinterpret(C64.TYPE).asRowMajor(3, 1).conjugated());
    Path file = folder.resolve("a.npz");
    Npz.write(stream, views, file, compression);
    try (Npz archive = Npz.open(file);
        var zip = new ZipFile(file.toFile())) {
      assertThat(archive.names()).containsExactlyElementsOf(views.keySet());
      assertThat(archive.get("strided").readDoubles()).containsExactly(2, 0, 5, 3);
      assertThat(archive.get("broadcast").readDoubles()).containsExactly(1, 4, 1, 4);
      assertThat(archive.get("layer/π").readDoubles()).containsExactly(0, -1, 2, -3, 4, -5);
      assertThat(zip.getEntry("strided.npy").getMethod())
          .isEqualTo(compression == Npz.Compression.STORED ? ZipEntry.STORED : ZipEntry.DEFLATED);
    }
  }

  /** Each case is larger than the buffer; in some, one row or one column is too. */
  @ParameterizedTest
  @CsvSource({
    "1500, 1001, <, false, false", "1500, 1001, >, false, true", "1500, 1001, <, true, false",
    "3, 1100003, <, false, true", "1100003, 2, >, true, false", "1100003, 2, <, true, true"
  })
  void readsRangesOfALargeArray(int rows, int cols, String mark, boolean fortran, boolean zipped)
      throws IOException {
    assumeWithinLimit((long) rows * cols);
    ByteBuffer bytes = ByteBuffer.allocate(rows * cols * Integer.BYTES);
    bytes.order(mark.equals("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    for (int k = 0; k < rows * cols; k++) {
      bytes.putInt(fortran ? k % rows * cols + k / rows : k);
    }
    byte[] contents =
        npy(header(mark + "i4", fortran, "(" + rows + ", " + cols + ")"), bytes.array());
    try (Npz archive =
            Npz.open(
                npz(
                    folder.resolve("a.npz"),
                    zipped ? Map.of("a", contents) : Map.of("b", new byte[0])));
        Npy file =
            zipped ? archive.get("a") : Npy.open(Files.write(folder.resolve("a.npy"), contents))) {
      DeviceArray<I32> all = file.read(stream, I32.TYPE);
      assertCounts(stream.download(all), 0, rows * cols);
      assertCounts(
          stream.download(file.read(stream, I32.TYPE, 1, rows - 2)), cols, (rows - 1) * cols);
      assertThat(file.read(stream, I32.TYPE, rows, 0).shape()).containsExactly(0, cols);

      DeviceArray<I32> reversed = all.slice(0, rows - 1, rows - 1, -1);
      file.read(stream, 1, reversed);
      assertCounts(stream.download(reversed), cols, rows * cols);
      assertCounts(stream.download(all.at(0, 0)), 0, cols);

      Path copy = folder.resolve("copy.npy");
      Npy.write(stream, reversed, copy);
      assertCounts(stream.download(Npy.read(stream, copy, I32.TYPE)), cols, rows * cols);
    }
  }

  private static void assertCounts(int[] actual, int from, int to) {
    assertThat(Arrays.mismatch(actual, IntStream.range(from, to).toArray()))
        .as("first wrong position")
        .isEqualTo(-1);
  }

  @Test
  void aFilePast2GiBPassesThroughASmallHeap() throws Exception {
    assumeLarge();
    assumeNotSimulated();
    var child = Command.java("-Xmx48m", Large.class.getName(), DEVICE_ID, folder.toString());
    assertThat(Command.run(child).succeeded()).isEqualTo("[3, 3, 7]".repeat(3));
  }

  static final class Large {
    public static void main(String[] arguments) throws IOException {
      long length = (1L << 31) + 1000;
      Path plain = Path.of(arguments[1], "a.npy");
      Path zipped = Path.of(arguments[1], "a.npz");
      try (Device device = Device.open(arguments[0]);
          DeviceStream s = device.newStream()) {
        try (DeviceBuffer<I8> a = s.allocate(I8.TYPE, length)) {
          s.fill(a, 3);
          s.fill(a.element(length - 1), 7);
          Npy.write(s, a, plain);
          Npz.write(s, Map.of("a", a), zipped);
        }
        try (Npy file = Npy.open(plain);
            Npz archive = Npz.open(zipped)) {
          System.out.print(Arrays.toString(s.download(file.read(s, I8.TYPE, length - 3, 3))));
          for (Npy each : List.of(file, archive.get("a"))) {
            try (DeviceArray<I8> a = each.read(s, I8.TYPE)) {
              System.out.print(Arrays.toString(s.download(a.slice(0, length - 3, 3))));
            }
          }
        }
      }
    }
  }
}
