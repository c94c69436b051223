package dev.culebra.io;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one .npy file, alone or in an archive. Reading on from the last read is cheapest.
 */
abstract sealed class ByteSource implements Closeable permits FileSource, EntrySource {
  /** How much goes through the heap at a time. */
  static final int BUFFER_BYTES = 4 << 20;

  final String name;
  final long size;
  private @Nullable InputStream input;
  private long position;
  private volatile boolean closed;

  ByteSource(String name, long size) {
    this.name = name;
    this.size = size;
  }

  /** {@return the bytes, from the first} */
  abstract InputStream open() throws IOException;

  /** Throws unless all {@link #size} bytes are there, and sound as far as can be known. */
  abstract void verify() throws IOException;

  /** {@return all the bytes in memory, or null if they can only be streamed} */
  abstract @Nullable MemorySegment map() throws IOException;

  final byte[] read(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    read(offset, bytes, 0, length);
    return bytes;
  }

  final synchronized void read(long offset, byte[] target, int at, int length) throws IOException {
    checkOpen();
    try {
      if (input == null || offset < position) {
        rewind();
        input = new BufferedInputStream(open());
      }
      long gap = offset - position;
      position = Long.MAX_VALUE; // unknown, if this fails
      input.skipNBytes(gap);
      if (input.readNBytes(target, at, length) < length) {
        throw new EOFException();
      }
      position = offset + length;
    } catch (EOFException _) {
      throw error("it is cut short, and holds less than it claims");
    } catch (ZipException e) {
      throw error("the archive is damaged: " + e.getMessage());
    }
    if (position == size) {
      rewind();
    }
  }

  /** Frees the stream, which may hold an inflater. */
  final synchronized void rewind() throws IOException {
    if (input != null) {
      input.close();
    }
    input = null;
    position = 0;
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException(name + " is closed");
    }
  }

  final NpyException error(String cause) {
    return new NpyException(name, cause);
  }

  @Override
  public void close() throws IOException {
    closed = true;
    rewind();
  }
}
