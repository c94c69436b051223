package dev.culebra.io;

import dev.culebra.C128;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.internal.file.WholeFile;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Reads and writes {@code .npz} archives: NumPy's named arrays, and SciPy's sparse matrices. An
 * instance is an open archive.
 *
 * {@snippet :
 * Npz.write(stream, Map.of("weights", w, "bias", b), path);
 * try (Npz archive = Npz.open(path)) {
 *   DeviceArray<F32> weights = archive.get("weights").read(stream, F32.TYPE);
 * }
 * }
 *
 * <p>Before the first read from an entry, a pass over all of it tests its size and checksum.
 *
 * <p>Whoever opens an archive owns it, and it owns its entries. Any thread may use it.
 */
public final class Npz implements Closeable {
  /** How an archive holds its entries. */
  public enum Compression {
    /** As they are, like {@code numpy.savez}. */
    STORED,
    /** Compressed, like {@code numpy.savez_compressed}, which is many times slower. */
    DEFLATED
  }

  private static final String SUFFIX = ".npy";

  private final ZipFile zip;
  private final Set<String> verified = ConcurrentHashMap.newKeySet();

  private Npz(ZipFile zip) {
    this.zip = zip;
  }

  /**
   * Opens an archive, and reads its list of entries. It blocks.
   *
   * @throws NpyException if it is no zip archive, or is cut short
   * @throws IOException if reading fails
   */
  public static Npz open(Path file) throws IOException {
    try (var source = new FileSource(file)) {
      String start = NpyHeader.start(source);
      if (!start.startsWith("PK")) {
        throw source.error(NpyHeader.whatItIs(start, ".npz archive"));
      }
      return new Npz(new ZipFile(file.toFile()));
    } catch (ZipException | EOFException e) {
      throw new NpyException(
          file, "the archive is cut short, damaged or of an unknown kind: " + e.getMessage());
    }
  }

  /**
   * {@return the names of the arrays, in the archive's order}
   *
   * @throws IllegalStateException if this is closed
   */
  public List<String> names() {
    return zip.stream()
        .map(ZipEntry::getName)
        .filter(name -> name.endsWith(SUFFIX))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .toList();
  }

  /**
   * {@return an array's entry, which need not be closed} It blocks, to read the header.
   *
   * @throws NpyException if there is no such array, or it holds less than its header claims
   * @throws IOException if reading fails
   * @throws IllegalStateException if this is closed
   */
  public Npy get(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name + SUFFIX);
    if (entry == null) {
      throw new NpyException(this, "it has no array named " + name + ", only " + names());
    }
    return new Npy(new EntrySource(zip, entry, verified));
  }

  /**
   * Writes views under their names, with no compression. It blocks.
   *
   * @throws IOException if writing fails; after any failure, an earlier file is unchanged
   */
  public static void write(
      DeviceStream stream, Map<String, ? extends DeviceArray<?>> arrays, Path file)
      throws IOException {
    write(stream, arrays, file, Compression.STORED);
  }

  /**
   * Writes views under their names, each as {@link Npy#write} does. It blocks.
   *
   * @throws IOException if writing fails; after any failure, an earlier file is unchanged
   */
  public static void write(
      DeviceStream stream,
      Map<String, ? extends DeviceArray<?>> arrays,
      Path file,
      Compression compression)
      throws IOException {
    var entries = new LinkedHashMap<String, NpyContents>();
    arrays.forEach((name, array) -> entries.put(name, NpyContents.of(stream, array)));
    writeEntries(entries, file, compression);
  }

  /**
   * Reads a matrix of {@code scipy.sparse.save_npz}: as {@link C128} if it is complex, and as
   * {@link F64} otherwise. Values of any type are widened exactly. It blocks.
   *
   * @throws NpyException if the file is invalid, holds an integer that no double equals, or the
   *     matrix does not fit in the heap
   * @throws IOException if reading fails
   */
  public static HostCsr<? extends Numeric<F64>> readSparse(Path file) throws IOException {
    try (Npz archive = open(file)) {
      var reader = new SparseNpzReader(archive);
      return reader.type().kind().isComplex() ? reader.read(C128.TYPE) : reader.read(F64.TYPE);
    }
  }

  /**
   * Reads a matrix of {@code scipy.sparse.save_npz}, in any of its formats. Columns are sorted,
   * duplicates are summed in the file's order, and stored zeros are kept, except in dia. It blocks.
   *
   * @throws NpyException if the file is invalid, {@code type} is not that of its values, or the
   *     matrix does not fit in the heap
   * @throws IOException if reading fails
   */
  public static <T extends Numeric<?>> HostCsr<T> readSparse(Path file, ElementType<T> type)
      throws IOException {
    try (Npz archive = open(file)) {
      var reader = new SparseNpzReader(archive);
      reader.data.checkType(type);
      return reader.read(type);
    }
  }

  /**
   * Writes a matrix that {@code scipy.sparse.load_npz} reads as a {@code csr_array} of its type. It
   * is compressed, as SciPy's are. It blocks.
   *
   * @throws IOException if writing fails; an earlier file is then unchanged
   */
  public static void writeSparse(HostCsr<?> matrix, Path file) throws IOException {
    writeSparse(matrix, file, Compression.DEFLATED);
  }

  /**
   * As {@link #writeSparse(HostCsr, Path)}, compressed or not. It blocks.
   *
   * @throws IOException if writing fails; an earlier file is then unchanged
   */
  public static void writeSparse(HostCsr<?> matrix, Path file, Compression compression)
      throws IOException {
    writeEntries(NpyContents.of(matrix), file, compression);
  }

  private static void writeEntries(
      Map<String, NpyContents> entries, Path file, Compression compression) throws IOException {
    WholeFile.write(
        file,
        out -> {
          try (var archive = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16))) {
            for (Map.Entry<String, NpyContents> named : entries.entrySet()) {
              archive.putNextEntry(entry(named.getKey(), named.getValue(), compression));
              named.getValue().writeTo(archive);
            }
          }
        });
  }

  /** A stored entry's checksum precedes it, and so takes a pass of its own. */
  private static ZipEntry entry(String name, NpyContents contents, Compression compression)
      throws IOException {
    var entry = new ZipEntry(name + SUFFIX);
    if (compression == Compression.STORED) {
      var checksum = new CRC32();
      contents.writeTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
      entry.setMethod(ZipEntry.STORED);
      entry.setSize(contents.byteSize());
      entry.setCrc(checksum.getValue());
    }
    return entry;
  }

  /** Closes the archive and its entries. Closing again does nothing. It does not block. */
  @Override
  public void close() throws IOException {
    zip.close();
  }

  @Override
  public String toString() {
    return zip.getName();
  }
}
