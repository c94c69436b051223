import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.primitives.Expr;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;

/** SELECT shop, SUM(cents) GROUP BY shop, over two memory-mapped columns, a piece at a time. */
public class GroupBy {
  static final long ROWS = Integer.getInteger("size", 20_000_000);
  static final long PIECE_ROWS = 1 << 23; // bounds the device's memory, however long the file is
  static final int SHOPS = 1000;

  public static void main(String[] args) throws IOException {
    Path path = Files.createTempFile("sales", ".columns");
    try (FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
        Arena arena = Arena.ofShared(); // not confined, so several threads can stage an upload
        Device device = Device.open(args.length > 0 ? args[0] : "auto")) {
      MemorySegment shops = file.map(READ_WRITE, 0, ROWS * Integer.BYTES, arena);
      MemorySegment cents = file.map(READ_WRITE, shops.byteSize(), shops.byteSize(), arena);
      long[] expected = makeSales(shops, cents);

      long[] totals = new long[SHOPS];
      for (long at = 0; at < shops.byteSize(); at += PIECE_ROWS * Integer.BYTES) {
        long bytes = Math.min(PIECE_ROWS * Integer.BYTES, shops.byteSize() - at);
        addTotals(device, shops.asSlice(at, bytes), cents.asSlice(at, bytes), totals);
      }
      System.out.printf("%d rows fell into %d groups on %s%n", ROWS, SHOPS, device);
      if (!Arrays.equals(totals, expected)) {
        throw new AssertionError("the totals are wrong");
      }
      System.out.println("Checked every total against a plain loop.");
    }
  }

  static void addTotals(
      Device device, MemorySegment shopColumn, MemorySegment centColumn, long[] totals) {
    try (DeviceStream stream = device.newStream()) { // closing it frees the piece
      DeviceBuffer<I32> shops = stream.upload(shopColumn, I32.TYPE);
      Expr<I32> cents = Expr.of(stream.upload(centColumn, I32.TYPE));
      DeviceBuffer<I64> sums = stream.allocate(I64.TYPE, SHOPS); // they outgrow 32 bits
      stream.primitives().sumByIndex(shops, cents.cast(I64.TYPE), sums);

      long[] piece = stream.download(sums);
      Arrays.setAll(totals, shop -> totals[shop] + piece[shop]);
    }
  }

  /** Fills the columns, and returns their totals. */
  static long[] makeSales(MemorySegment shops, MemorySegment cents) {
    var random = new SplittableRandom(1);
    long[] sums = new long[SHOPS];
    for (long row = 0; row < ROWS; row++) {
      int shop = random.nextInt(SHOPS);
      int amount = random.nextInt(1_000_000);
      shops.setAtIndex(JAVA_INT, row, shop);
      cents.setAtIndex(JAVA_INT, row, amount);
      sums[shop] += amount;
    }
    return sums;
  }
}
