package dev.culebra.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** A .npy file of its own. It is mapped once, when a large read first asks. */
final class FileSource extends ByteSource {
  private final FileChannel channel;
  private @Nullable Arena arena;
  private @Nullable MemorySegment mapped;

  FileSource(Path file) throws IOException {
    super(file.toString(), sizeOf(file));
    channel = FileChannel.open(file);
  }

  /** A pipe has no size to hold a header's claim against, and opening one may wait for ever. */
  static long sizeOf(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new NpyException(file, "it is a folder, a pipe or a device, and not a file");
    }
    return attributes.size();
  }

  @Override
  InputStream open() throws IOException {
    return new FilterInputStream(Channels.newInputStream(channel.position(0))) {
      @Override
      public void close() {} // the channel outlives each stream
    };
  }

  @Override
  void verify() throws IOException {
    checkOpen();
    if (channel.size() < size) {
      throw error("it was cut short after it was opened");
    }
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // the arena lasts until close()
  synchronized MemorySegment map() throws IOException {
    checkOpen();
    if (arena == null) {
      arena = Arena.ofShared(); // so that the staging threads can share a copy
    }
    if (mapped == null) {
      mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
    }
    return mapped;
  }

  @Override
  public synchronized void close() throws IOException {
    try (channel;
        Arena _ = arena) {
      arena = null;
      super.close();
    }
  }
}
