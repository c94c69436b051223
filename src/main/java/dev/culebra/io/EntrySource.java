package dev.culebra.io;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A .npy file in a zip archive, stored or deflated. */
final class EntrySource extends ByteSource {
  private final ZipFile zip;
  private final ZipEntry entry;

  /** The names of the archive's entries that have passed {@link #verify}. */
  private final Set<String> verified;

  EntrySource(ZipFile zip, ZipEntry entry, Set<String> verified) {
    super(zip.getName() + ", entry " + entry.getName(), entry.getSize());
    this.zip = zip;
    this.entry = entry;
    this.verified = verified;
  }

  @Override
  InputStream open() throws IOException {
    return zip.getInputStream(entry);
  }

  @Override
  void checkOpen() {
    super.checkOpen();
    int _ = zip.size(); // throws once the archive is closed
  }

  /**
   * Reads the whole entry once. Nothing less shows that a deflated one has the size that the
   * archive claims, and {@link ZipFile} tests no checksum.
   */
  @Override
  void verify() throws IOException {
    checkOpen();
    if (verified.contains(entry.getName())) {
      return;
    }
    var checksum = new CRC32();
    byte[] buffer = new byte[(int) Math.min(size, 1 << 18)];
    for (long offset = 0; offset < size; offset += buffer.length) {
      int length = (int) Math.min(buffer.length, size - offset);
      read(offset, buffer, 0, length);
      checksum.update(buffer, 0, length);
    }
    if (checksum.getValue() != entry.getCrc()) {
      throw error(
          "it is damaged: its checksum is %08x, but the archive says %08x"
              .formatted(checksum.getValue(), entry.getCrc()));
    }
    verified.add(entry.getName());
  }

  @Override
  @Nullable MemorySegment map() {
    return null;
  }
}
