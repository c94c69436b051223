package dev.culebra.blas;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.view.Checks;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Vectors or matrices of one shape and layout, for a routine to work on all at once: the pieces of
 * a block, the columns or rows of a matrix, or a list of separate views.
 *
 * {@snippet :
 * Batch<DeviceMatrix<F64>> a = Batch.split(block, 1000).map(piece -> piece.asRowMajor(8, 8));
 * blas.gemv(1, a.map(DeviceMatrix::transposed), Batch.repeat(x, 1000), 0, Batch.columns(y));
 * }
 *
 * <p>It is immutable and owns nothing; any thread may use it while its memory is open, and nothing
 * here blocks. The items of an output must not overlap each other. A list is checked once, so keep
 * its batch rather than make it for each call.
 *
 * @param <V> the items' type: a vector, a matrix, or a {@link Triangular} view of a dense matrix
 */
public final class Batch<V> {
  private final long size;
  private final LongFunction<V> items;
  private final @Nullable V first;

  /** For evenly spaced items, a view that covers them all, and the elements between two. */
  private final @Nullable DeviceArray<?> whole;

  private final long stride;

  /** For listed items, each one's address, and one view of each allocation. */
  private final long @Nullable [] addresses;

  private final List<DeviceArray<?>> allocations;

  /** Views that cover the items, by address. */
  private final List<DeviceArray<?>> cover;

  private final boolean overlapsItself;

  private Batch(DeviceArray<?> whole, long size, long stride, LongFunction<V> items) {
    this.size = size;
    this.items = items;
    this.first = size == 0 ? null : items.apply(0);
    this.whole = whole;
    this.stride = stride;
    this.addresses = null;
    this.allocations = List.of(whole);
    this.cover = allocations;
    this.overlapsItself = size > 1 && stride == 0 && !isEmpty(firstMemory());
  }

  private Batch(List<V> list) {
    List<DeviceArray<?>> views = list.stream().<DeviceArray<?>>map(Batch::memoryOf).toList();
    this.size = list.size();
    this.items = index -> list.get((int) index);
    this.first = list.isEmpty() ? null : list.getFirst();
    this.whole = null;
    this.stride = 0;
    this.addresses = views.stream().mapToLong(Views::lowest).toArray();
    Set<Object> seen = new HashSet<>();
    this.allocations = views.stream().filter(view -> seen.add(Views.allocation(view))).toList();
    this.cover = Overlaps.byAddress(views.stream());
    this.overlapsItself = Overlaps.within(cover);
    for (int i = 1; i < list.size(); i++) {
      if (!Layout.of(list.get(i)).equals(Layout.of(list.getFirst()))) {
        throw new IllegalArgumentException(
            "a batch's items must have one shape and layout, but item "
                + i
                + " has "
                + Layout.of(list.get(i))
                + " and item 0 has "
                + Layout.of(list.getFirst()));
      }
    }
  }

  /**
   * {@return the {@code count} equal pieces of a block} To pad them, or to see them as matrices,
   * {@link #map} them.
   *
   * @throws IllegalArgumentException if the block's length is no multiple of {@code count}
   */
  public static <T extends Element> Batch<DeviceBuffer<T>> split(
      DeviceBuffer<T> block, long count) {
    long length = count > 0 ? block.length() / count : 0;
    if (count < 0 || length * count != block.length()) {
      throw new IllegalArgumentException(
          "block's length is " + block.length() + ", which is not " + count + " equal pieces");
    }
    return new Batch<>(block, count, length, index -> block.slice(index * length, length));
  }

  /**
   * {@return the columns of a matrix, which must not be a conjugated view}
   *
   * @throws IllegalStateException if it is one
   */
  public static <T extends Element> Batch<DeviceVector<T>> columns(DeviceMatrix<T> matrix) {
    long stride = matrix.rows() == 0 ? 0 : matrix.isRowMajor() ? 1 : matrix.leadingDimension();
    return new Batch<>(matrix, matrix.cols(), stride, matrix::column);
  }

  /**
   * {@return the rows of a matrix, which must not be a conjugated view}
   *
   * @throws IllegalStateException if it is one
   */
  public static <T extends Element> Batch<DeviceVector<T>> rows(DeviceMatrix<T> matrix) {
    return columns(matrix.transposed());
  }

  /**
   * {@return one input, {@code count} times over}
   *
   * @throws IllegalArgumentException if {@code count} is negative
   */
  public static <V extends DeviceArray<?>> Batch<V> repeat(V item, long count) {
    if (count < 0) {
      throw new IllegalArgumentException("a batch cannot have " + count + " items");
    }
    return new Batch<>(item, count, 0, _ -> item);
  }

  /**
   * {@return the views of a list, wherever they lie}
   *
   * @throws IllegalArgumentException if two differ in shape, stride or order of storage
   */
  public static <V extends DeviceArray<?>> Batch<V> of(List<? extends V> items) {
    return new Batch<>(List.copyOf(items));
  }

  /**
   * {@return the same view of each item, such as its transpose} For evenly spaced items, the
   * function is applied to the first and the last, and stands for the others.
   *
   * @throws IllegalArgumentException if it does not give the same view of each
   */
  public <W> Batch<W> map(Function<? super V, ? extends W> view) {
    LongFunction<W> mapped = index -> view.apply(items.apply(index));
    if (whole == null) {
      return new Batch<>(LongStream.range(0, size).mapToObj(mapped).toList());
    }
    Batch<W> batch = new Batch<>(whole, size, stride, mapped);
    if (size > 0) {
      DeviceArray<?> part = batch.firstMemory();
      W last = mapped.apply(size - 1);
      long distance = Views.lowest(memoryOf(last)) - Views.lowest(part);
      boolean inside =
          Views.allocation(part) == Views.allocation(whole)
              && part.type() == whole.type()
              && Views.lowest(part) >= Views.lowest(firstMemory())
              && Checks.end(part) <= Checks.end(firstMemory());
      if (!inside
          || distance != (size - 1) * stride * whole.type().byteSize()
          || !Layout.of(last).equals(Layout.of(batch.first()))) {
        throw new IllegalArgumentException(
            "the function must give the same view of each item, and of the same element type");
      }
    }
    return batch;
  }

  /** {@return the number of items} */
  public long size() {
    return size;
  }

  /**
   * {@return one item}
   *
   * @throws IndexOutOfBoundsException if there is no such item
   */
  public V get(long index) {
    return items.apply(Objects.checkIndex(index, size));
  }

  V first() {
    return Objects.requireNonNull(first);
  }

  DeviceArray<?> firstMemory() {
    return memoryOf(first());
  }

  static DeviceArray<?> memoryOf(Object item) {
    return switch (item) {
      case DeviceVector<?> vector -> vector;
      case DeviceMatrix<?> matrix -> matrix;
      case Triangular<?> triangular -> triangular.triangle.elements();
      default ->
          throw new IllegalArgumentException("a batch holds vectors and matrices, not " + item);
    };
  }

  private static boolean isEmpty(DeviceArray<?> view) {
    return Views.lowest(view) == Checks.end(view);
  }

  /** Takes all the memory through the gate, and describes it. */
  void enter(Call call, Operand operand, boolean write) {
    for (DeviceArray<?> view : allocations) {
      MemorySegment _ = write ? call.write(view) : call.read(view);
    }
    DeviceArray<?> item = firstMemory();
    if (item instanceof DeviceMatrix<?> matrix) {
      operand.set(call.read(item), matrix);
    } else {
      operand.set(call.read(item), (DeviceVector<?>) item);
    }
    operand.addresses = addresses;
    operand.stride = stride;
  }

  void requireWritable(String name) {
    if (overlapsItself) {
      throw new IllegalArgumentException("the items of " + name + " overlap each other");
    }
  }

  void requireDisjoint(String name, String otherName, Batch<?> other) {
    if (Overlaps.between(cover, other.cover)
        && Overlaps.between(exactCover(), other.exactCover())) {
      throw new IllegalArgumentException(name + " overlaps " + otherName);
    }
  }

  private List<DeviceArray<?>> exactCover() {
    return whole == null
        ? cover
        : Overlaps.byAddress(
            LongStream.range(0, stride == 0 ? 1 : size).mapToObj(i -> memoryOf(get(i))));
  }

  boolean hasSameElements(Batch<?> other) {
    return Checks.sameElements(firstMemory(), other.firstMemory())
        && stride == other.stride
        && Arrays.equals(addresses, other.addresses);
  }

  @Override
  public String toString() {
    return "a batch of " + size + (first == null ? "" : " x " + first);
  }

  /** All that a routine takes from the first item, and assumes of the others. */
  private record Layout(
      ElementType<?> type,
      long rows,
      long cols,
      long step,
      boolean rowMajor,
      boolean conjugated,
      String triangle) {
    static Layout of(Object item) {
      String triangle =
          item instanceof Triangular<?> t ? ", " + t.fill() + ", " + t.diagonal() : "";
      if (memoryOf(item) instanceof DeviceMatrix<?> a) {
        return new Layout(
            a.type(),
            a.rows(),
            a.cols(),
            a.leadingDimension(),
            a.isRowMajor(),
            a.isConjugated(),
            triangle);
      }
      DeviceVector<?> x = (DeviceVector<?>) item;
      return new Layout(x.type(), x.length(), -1, x.stride(), false, false, "");
    }

    @Override
    public String toString() {
      String matrix =
          " x "
              + cols
              + (rowMajor ? " by rows" : " by columns")
              + (conjugated ? ", conjugated" : "");
      return type + "[" + rows + (cols < 0 ? "" : matrix) + ", stride " + step + triangle + "]";
    }
  }
}
