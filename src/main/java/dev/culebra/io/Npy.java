package dev.culebra.io;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.internal.file.WholeFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads and writes NumPy's {@code .npy} files. An instance is an open file, or an entry of an
 * {@link Npz}, of which only the header has been read.
 *
 * {@snippet :
 * DeviceArray<F32> a = Npy.read(stream, path, F32.TYPE);
 * Npy.write(stream, a, path);
 *
 * try (Npy file = Npy.open(path)) {
 *   for (long first = 0; first < file.shape()[0]; first += rows) {
 *     file.read(stream, first, chunk);
 *   }
 * }
 * }
 *
 * <p>Reading takes versions 1 to 3, C and Fortran order, and either byte order. The type that is
 * asked for must be the file's {@link #type()}. A transfer of any size takes 4 MiB of the heap.
 *
 * <p>Whoever opens a file owns it, and any thread may use it. Arrays that were read belong to their
 * stream or scope, and outlive the file. A read of a closed file throws {@link
 * IllegalStateException}, as does a transfer on a stream that is capturing.
 */
public final class Npy implements Closeable {
  private static final int MOST_AXES = 8;

  final ByteSource source;
  final NpyHeader header;

  /** Takes over the source, even if this fails. */
  Npy(ByteSource source) throws IOException {
    this.source = source;
    try {
      this.header = NpyHeader.read(source);
      source.rewind();
    } catch (IOException | RuntimeException | Error e) {
      source.close();
      throw e;
    }
  }

  /**
   * Opens a file, and reads its header. It blocks.
   *
   * @throws NpyException if it is no {@code .npy} file, or holds less than its header claims
   * @throws IOException if reading fails
   */
  public static Npy open(Path file) throws IOException {
    return new Npy(new FileSource(file));
  }

  /**
   * {@return a file's array, stored row by row} It blocks until the file has been read.
   *
   * @throws NpyException if the file is invalid, or {@code type} is not its type
   * @throws IOException if reading fails
   */
  public static <T extends Element> DeviceArray<T> read(
      DeviceStream stream, Path file, ElementType<T> type) throws IOException {
    try (Npy opened = open(file)) {
      return opened.read(stream, type);
    }
  }

  /**
   * {@return the whole array, stored row by row} It blocks until the file has been read.
   *
   * @throws NpyException if the file is damaged, or {@code type} is not its type
   * @throws IOException if reading fails
   */
  public <T extends Element> DeviceArray<T> read(DeviceStream stream, ElementType<T> type)
      throws IOException {
    return readNew(stream, type, 0, header.shape());
  }

  /**
   * {@return {@code length} positions of the first axis, from {@code first}, stored row by row} It
   * blocks until they have been read.
   *
   * @throws IndexOutOfBoundsException if there is no such axis, or no such positions
   * @throws NpyException if the file is damaged, or {@code type} is not its type
   * @throws IOException if reading fails
   */
  public <T extends Element> DeviceArray<T> read(
      DeviceStream stream, ElementType<T> type, long first, long length) throws IOException {
    long[] shape = shape();
    if (shape.length == 0) {
      throw new IndexOutOfBoundsException(this + " has no axis");
    }
    shape[0] = length;
    return readNew(stream, type, first, shape);
  }

  /**
   * Overwrites a view with as many positions of the first axis as it has, from {@code first}. It
   * blocks until they have been read.
   *
   * @throws IllegalArgumentException if the view's other axes are not the file's, or it is a
   *     broadcast view
   * @throws IndexOutOfBoundsException if there are no such positions
   * @throws NpyException if the file is damaged, or the view's type is not its type
   * @throws IOException if reading fails; the view may then be overwritten in part
   */
  public void read(DeviceStream stream, long first, DeviceArray<?> target) throws IOException {
    long[] shape = target.shape();
    long[] strides = target.strides();
    // The stream sees one slab at a time, and a slab of a broadcast view need not repeat.
    if (target.count() > 0
        && IntStream.range(0, shape.length).anyMatch(k -> shape[k] > 1 && strides[k] == 0)) {
      throw new IllegalArgumentException("target cannot be a broadcast view: " + target);
    }
    check(target.type(), first, shape);
    new NpyUpload(source, header, first, target).run(stream);
  }

  /**
   * {@return the whole array on the heap, row by row} Any type is widened exactly, and a complex
   * element takes two entries. It blocks.
   *
   * @throws NpyException if the file is damaged, has no {@link #type()}, holds an integer that no
   *     double equals, or does not fit in a Java array
   * @throws IOException if reading fails
   */
  public double[] readDoubles() throws IOException {
    return new NpyNumbers(this).doubles();
  }

  /**
   * Writes any view: in Fortran order if it is packed that way, and otherwise in C order. It
   * blocks.
   *
   * @throws IOException if writing fails; after any failure, an earlier file is unchanged
   */
  public static void write(DeviceStream stream, DeviceArray<?> array, Path file)
      throws IOException {
    WholeFile.write(file, NpyContents.of(stream, array));
  }

  /** {@return a new array with the length of each axis} */
  public long[] shape() {
    return header.shape().clone();
  }

  /** {@return the type as NumPy wrote it, such as {@code <f4} or {@code <M8[ns]}} */
  public String dtype() {
    return header.dtype().descr();
  }

  /**
   * {@return the type to read this as} That is {@code U8} for bool, {@code I64} for the ticks of
   * datetime64 and timedelta64, and {@code BF16} for {@code V2}, as which ml_dtypes saves it. There
   * is none for strings, structured types, long doubles and pickled objects.
   */
  public Optional<ElementType<?>> type() {
    return header.dtype().type();
  }

  ElementType<?> readableType() throws NpyException {
    return type()
        .orElseThrow(() -> source.error("it holds " + header.dtype() + ", which cannot be read"));
  }

  void checkType(ElementType<?> type) throws NpyException {
    if (readableType() != type) {
      throw source.error("it holds " + header.dtype() + ", which cannot be read as " + type);
    }
  }

  private <T extends Element> DeviceArray<T> readNew(
      DeviceStream stream, ElementType<T> type, long first, long[] shape) throws IOException {
    check(type, first, shape);
    DeviceArray<T> array = stream.allocateArray(type, shape);
    try {
      read(stream, first, array);
      return array;
    } catch (IOException | RuntimeException | Error e) {
      array.close();
      throw e;
    }
  }

  private void check(ElementType<?> type, long first, long[] part) throws IOException {
    long[] whole = header.shape();
    checkType(type);
    if (whole.length > MOST_AXES) {
      throw source.error("it has " + whole.length + " axes, and an array has at most " + MOST_AXES);
    }
    if (part.length != whole.length
        || IntStream.range(1, part.length).anyMatch(axis -> part[axis] != whole[axis])) {
      throw new IllegalArgumentException(
          "target has the shape %s, which is no range of the first axis of %s"
              .formatted(Arrays.toString(part), this));
    }
    long length = part.length == 0 ? 1 : part[0];
    if (first < 0 || length < 0 || length > (whole.length == 0 ? 1 : whole[0]) - first) {
      throw new IndexOutOfBoundsException(
          length + " positions from " + first + " do not fit in the first axis of " + this);
    }
    source.verify();
  }

  /** Closes the file. Closing again does nothing. It does not wait for the device. */
  @Override
  public void close() throws IOException {
    source.close();
  }

  @Override
  public String toString() {
    return source.name + ": " + header;
  }
}
