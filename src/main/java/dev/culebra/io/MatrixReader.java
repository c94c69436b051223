package dev.culebra.io;

import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.io.MatrixMarket.Field;
import dev.culebra.io.MatrixMarket.Format;
import dev.culebra.io.MatrixMarket.Symmetry;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads one file. The calling thread cuts it into blocks, which a pool parses and collects. */
final class MatrixReader implements Closeable {
  static final long UNKNOWN_SIZE = -1;

  private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
  private static final int MAX_DEFLATE_RATIO = 1032;

  private final InputStream input;
  private final long byteSize;
  private final TextSource source;
  private final Text firstText = new Text();
  private final Header header;

  private boolean single;
  private long line;
  private long firstAbove;
  private long firstBelow;

  private MatrixReader(InputStream input, long byteSize) throws IOException {
    this.input = input;
    this.byteSize = byteSize;
    this.source = new TextSource(input);
    this.header = Header.read(source, firstText);
    this.line = firstText.line;
  }

  /** Takes over the stream, and reads its header. */
  static MatrixReader open(InputStream stream, long byteSize) throws IOException {
    InputStream input = stream;
    try {
      var peeked = new Peekable(stream);
      byte[] start = peeked.readNBytes(GZIP_MAGIC.length);
      peeked.unread(start);
      input = Arrays.equals(start, GZIP_MAGIC) ? new GZIPInputStream(peeked, 1 << 16) : peeked;
      return new MatrixReader(input, byteSize);
    } catch (IOException e) {
      input.close();
      boolean damaged = e instanceof ZipException || e instanceof EOFException;
      throw damaged ? new MatrixMarketException(1, TextSource.damaged(e)) : e;
    }
  }

  private static final class Peekable extends PushbackInputStream {
    Peekable(InputStream stream) {
      super(stream, GZIP_MAGIC.length);
    }

    /** Has gzip always look for another member: a pipe cannot say whether more is coming. */
    @Override
    public int available() {
      return 1;
    }
  }

  boolean isComplex() {
    return header.field() == Field.COMPLEX;
  }

  <T extends Numeric<?>> HostCsr<T> read(ElementType<T> type) throws IOException {
    int width = type.kind().isComplex() ? 2 : 1;
    if (isComplex() && width == 1) {
      throw new MatrixMarketException(1, "the file is complex, and cannot be read as " + type);
    }
    checkFits(header.entries(), width);
    single = type.byteSize() == width * Float.BYTES;
    try {
      return CsrAssembler.assemble(type, header.rows(), header.cols(), readEntries(width));
    } catch (IllegalArgumentException e) {
      throw header.error("after repeated entries are summed, " + e.getMessage());
    } catch (OutOfMemoryError _) {
      // What the rest of the program holds, and how the heap is divided, cannot be known earlier.
      throw tooLargeForHeap(header.entries(), width);
    }
  }

  private Triplets readEntries(int width) throws IOException {
    var entries = new Triplets(width);
    boolean sizeIsKnown = byteSize != UNKNOWN_SIZE && !(input instanceof GZIPInputStream);
    long mostBytes = sizeIsKnown ? byteSize : byteSize * MAX_DEFLATE_RATIO;
    long leastBytes = header.entries() * 2 * (header.indexFields() + header.valueFields());
    // A small promise is cheaper to test by reading, which also says how many entries there are.
    if (byteSize != UNKNOWN_SIZE && leastBytes > Math.max(mostBytes, Text.CAPACITY)) {
      throw header.error(
          "%d entries declared, more than a file of %d bytes can hold"
              .formatted(header.entries(), byteSize));
    }
    parseBlocks(entries, sizeIsKnown ? (int) header.entries() : 0);
    source.checkEndedWell(line);
    if (entries.size < header.entries()) {
      throw new MatrixMarketException(
          line - 1,
          "the file ends early: %d entries declared, %d found"
              .formatted(header.entries(), entries.size));
    }
    if (header.format() == Format.ARRAY) {
      entries.placeByColumns(header);
    }
    if (header.symmetry() != Symmetry.GENERAL) {
      expandSymmetry(entries);
    }
    return entries;
  }

  private void parseBlocks(Triplets entries, int capacity) throws IOException {
    int threads = Math.min(16, Runtime.getRuntime().availableProcessors());
    var factory = Thread.ofPlatform().daemon().name("culebra-reader-", 0).factory();
    try (var pool = Executors.newFixedThreadPool(threads, factory)) {
      entries.reserve(capacity);
      var inFlight = new ArrayDeque<CompletableFuture<EntryBlock>>();
      var next = new EntryBlock(header, firstText, entries.width, single);
      var collected = CompletableFuture.completedFuture(next);
      Executor executor = Runnable::run; // a small file starts no thread
      do {
        EntryBlock block = next;
        var parsed = CompletableFuture.supplyAsync(block::tryParse, executor);
        // Each block is collected after the one before it, so the first error in the file wins.
        collected = collected.thenCombine(parsed, (_, valid) -> collect(block, valid, entries));
        inFlight.add(collected);
        executor = pool;
        next =
            inFlight.size() < 3 * threads
                ? new EntryBlock(header, new Text(), entries.width, single)
                : inFlight.remove().join();
      } while (source.fill(next.text));
      collected.join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case IOException cause -> throw cause;
        case OutOfMemoryError cause -> throw cause;
        case null, default -> throw e;
      }
    }
  }

  /** Appends a block's entries, and returns it for reuse. */
  private EntryBlock collect(EntryBlock block, boolean valid, Triplets entries) {
    long room = header.entries() - entries.size;
    if (!valid || block.entries.size > room) {
      try {
        block.parse(line, room); // throws, now with the true line
      } catch (MatrixMarketException e) {
        throw new CompletionException(e);
      }
    }
    entries.addAll(block.entries, (int) header.entries());
    if (firstAbove == 0 && block.firstAbove > 0) {
      firstAbove = line + block.firstAbove - 1;
    }
    if (firstBelow == 0 && block.firstBelow > 0) {
      firstBelow = line + block.firstBelow - 1;
    }
    line += block.text.line - 1;
    return block;
  }

  private void expandSymmetry(Triplets entries) throws MatrixMarketException {
    if (firstAbove > 0 && firstBelow > 0) {
      var pair = entries.findMirroredPair();
      if (pair.isPresent()) {
        throw new MatrixMarketException(
            Math.max(firstAbove, firstBelow),
            "a %s file holds one triangle, but from here this one has both, with %s: remove one triangle, or say general in the banner"
                .formatted(Header.word(header.symmetry()), pair.get()));
      }
    }
    long total = entries.size + entries.countOffDiagonal();
    checkFits(total, entries.width);
    entries.mirror(header.symmetry(), (int) total);
  }

  private void checkFits(long entries, int width) throws MatrixMarketException {
    if (entries > Header.MAX_SIZE / width) {
      throw header.error(
          "%d entries are past the limit of %d".formatted(entries, Header.MAX_SIZE / width));
    }
    if (CsrAssembler.bytesNeeded(header.rows(), entries, width)
        > Runtime.getRuntime().maxMemory()) {
      throw tooLargeForHeap(entries, width);
    }
  }

  private MatrixMarketException tooLargeForHeap(long entries, int width) {
    return header.error(
        "%d rows and %d entries declared, which need at least %d MiB and do not fit in the Java heap of %d MiB: raise it with -Xmx"
            .formatted(
                header.rows(),
                entries,
                CsrAssembler.bytesNeeded(header.rows(), entries, width) >> 20,
                Runtime.getRuntime().maxMemory() >> 20));
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
