package dev.culebra.io;

import static dev.culebra.io.Matrices.GENERAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.C128;
import dev.culebra.testing.Command;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The reader in a JVM with a small heap. */
@Timeout(300)
class ReaderAbuseTest {
  @TempDir Path folder;

  @Test
  void aMutatedFileGivesAMatrixOrAParseError() throws Exception {
    String[] counts =
        Command.run(Command.java("-Xmx48m", Mutate.class.getName())).succeeded().split(" ", -1);
    assertThat(Integer.parseInt(counts[0])).as("matrices").isGreaterThan(200);
    assertThat(Integer.parseInt(counts[1])).as("refusals").isGreaterThan(200);
  }

  @Test
  void aHeaderTooLargeForTheHeapIsRefusedBeforeAllocating() throws Exception {
    for (String sizes : List.of("2000000000 1 0", "9 9 1000000000")) {
      Path file = Files.writeString(folder.resolve("a.mtx"), GENERAL + sizes);
      var child =
          Command.java(
              "-Xmx48m", "-XX:+ExitOnOutOfMemoryError", Read.class.getName(), file.toString());
      assertThat(Command.run(child).err())
          .contains("line 2:", "do not fit in the Java heap", "-Xmx");
    }
  }

  @Test
  void aPromiseInAStreamOfUnknownSizeIsNotAllocated() throws Exception {
    // It passes the test against the heap, but allocating it would not succeed.
    var child =
        Command.java(
            "-Xmx48m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError", Promise.class.getName());
    assertThat(Command.run(child).err()).contains("2400000 entries declared, 1 found");
  }

  static final class Read {
    public static void main(String[] arguments) throws IOException {
      System.out.print(MatrixMarket.read(Path.of(arguments[0])).nnz());
    }
  }

  static final class Promise {
    private static final byte[] BALLAST = new byte[24 << 20];

    public static void main(String[] arguments) throws IOException {
      System.out.print(Matrices.real(GENERAL + "9 9 2400000\n1 1 1\n").nnz() + BALLAST.length);
    }
  }

  static final class Mutate {
    private static final List<String> SEEDS =
        List.of(
            GENERAL + "% note\n3 4 4\n3 4 1.5e-3\n1 1 -2\n2 2 .25\n1 1 7\n",
            "%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n2 1 1 3\n3 3 2 0\n",
            "%%MatrixMarket matrix coordinate pattern symmetric\r\n3 3 3\r\n2 1\r\n1 3\r\n3 3\r\n",
            "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n2\n3\n",
            "%%MatrixMarket vector coordinate real general\n4 2\n1 1D+2\n4 nan");
    private static final List<String> INSERTS =
        List.of(
            "0",
            "1",
            "3",
            "-",
            ".",
            "e",
            " ",
            "\n",
            "\r",
            "%",
            "\0",
            "é",
            "999999",
            "2147483647",
            "e308",
            "99999999999999999999",
            "inf");

    public static void main(String[] arguments) throws IOException {
      var random = new Random(Long.getLong("seed", 1));
      int rounds = Integer.getInteger("rounds", 8000);
      int matrices = 0;
      for (int round = 0; round < rounds; round++) {
        String seed = SEEDS.get(round % SEEDS.size());
        byte[] bytes = random.nextInt(8) == 0 ? Matrices.gzip(seed) : seed.getBytes(UTF_8);
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
          bytes = mutate(bytes, random);
        }
        try {
          MatrixMarket.read(new ByteArrayInputStream(bytes), C128.TYPE);
          matrices++;
        } catch (MatrixMarketException e) {
          assertThat(e.line()).as("round %d", round).isBetween(1L, 200L);
        }
      }
      System.out.print(matrices + " " + (rounds - matrices));
    }

    private static byte[] mutate(byte[] bytes, Random random) {
      // Mostly the second half, since nearly any change to the banner ends the reading.
      int at = random.nextInt(random.nextInt(4) == 0 ? 0 : bytes.length / 2, bytes.length + 1);
      int resume = Math.min(bytes.length, at + (random.nextInt(30) == 0 ? 999 : random.nextInt(3)));
      var out = new ByteArrayOutputStream();
      out.write(bytes, 0, at);
      switch (random.nextInt(5)) {
        case 0 -> out.write(random.nextInt(256));
        case 1 -> out.write(bytes, at, random.nextInt(bytes.length - at + 1));
        default -> out.writeBytes(INSERTS.get(random.nextInt(INSERTS.size())).getBytes(UTF_8));
      }
      out.write(bytes, resume, bytes.length - resume);
      return out.toByteArray();
    }
  }
}
