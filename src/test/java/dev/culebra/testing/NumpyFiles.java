package dev.culebra.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The files of make_fixtures.py, and files made byte by byte. */
public final class NumpyFiles {
  private NumpyFiles() {}

  /** Returns a copy of a fixture, which the test may change. */
  public static Path fixture(Path folder, String name) throws IOException {
    try (InputStream in = NumpyFiles.class.getResourceAsStream("/dev/culebra/io/" + name)) {
      Files.copy(in, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
    return folder.resolve(name);
  }

  /** Returns the .npy file that an archive holds. */
  public static byte[] entry(Path archive, String name) throws IOException {
    try (var zip = new ZipFile(archive.toFile())) {
      return zip.getInputStream(zip.getEntry(name + ".npy")).readAllBytes();
    }
  }

  public static byte[] npy(String header, byte[] elements) {
    return ByteBuffer.allocate(10 + header.length() + elements.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("\u0093NUMPY\1\0".getBytes(ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(ISO_8859_1))
        .put(elements)
        .array();
  }

  public static String header(String descr, boolean fortranOrder, String shape) {
    return "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n"
        .formatted(descr, fortranOrder ? "True" : "False", shape);
  }

  public static byte[] longs(String shape, long... values) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * values.length);
    bytes.asLongBuffer().put(values);
    return npy(header(">i8", false, shape), bytes.array());
  }

  /** Writes a deflated archive of .npy files. */
  public static Path npz(Path file, Map<String, byte[]> arrays) throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.setLevel(1);
      for (var array : arrays.entrySet()) {
        zip.putNextEntry(new ZipEntry(array.getKey() + ".npy"));
        zip.write(array.getValue());
      }
    }
    return file;
  }
}
