package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.internal.Owner;
import dev.culebra.internal.primitives.Node;
import dev.culebra.internal.primitives.Op;
import dev.culebra.internal.primitives.PrimitiveBackend.Search;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Span;

/**
 * A division of a buffer into consecutive segments, made by {@link Primitives#segments}. It holds a
 * checked copy of the offsets, which belongs to the stream or scope that made it. Any thread and
 * any stream of that device may use it, and nothing here blocks.
 */
public final class Segments implements AutoCloseable {
  private final Owner owner;
  private final DeviceBuffer<I64> offsets;
  private final long elementCount;

  private Segments(Owner owner, DeviceBuffer<I64> offsets, long elementCount) {
    this.owner = owner;
    this.offsets = offsets;
    this.elementCount = elementCount;
  }

  static Segments of(Work work, DeviceVector<? extends Integral> given) {
    long count = given.length() - 1;
    if (count < 0 || count >= Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "there must be 1 to 2^31 - 1 offsets, not " + given.length());
    }
    work.call.refuseCapture("segments");
    Owner owner = work.call.newOwner("Segments");
    try {
      DeviceBuffer<I64> copy = work.call.allocate(owner, I64.TYPE, given.length());
      Span offsets = work.out(copy);
      work.transform(
          Program.unary(given.type().kind(), a -> a.cast(ElementKind.I64)),
          offsets,
          work.in(given));
      check(work, offsets, count);
      Segments segments = new Segments(owner, copy, work.read(offsets.slice(count, 1)));
      owner.standFor(segments);
      return segments;
    } catch (RuntimeException e) {
      owner.close();
      throw e;
    }
  }

  private static void check(Work work, Span offsets, long count) {
    long first = work.read(offsets);
    if (first != 0) {
      throw new IllegalArgumentException("offsets[0] is " + first + ", but must be 0");
    }
    Node[] pair = {Node.input(0, ElementKind.I64), Node.input(1, ElementKind.I64)};
    Node falls = pair[1].compare(Op.LESS, pair[0]);
    long at =
        work.findFirst("segments", falls, pair, offsets.slice(0, count), offsets.slice(1, count));
    if (at >= 0) {
      throw new IllegalArgumentException(
          "offsets[" + (at + 1) + "] is less than offsets[" + at + "]");
    }
  }

  /** {@return the number of segments} */
  public long count() {
    return offsets.length() - 1;
  }

  /** {@return the number of elements in all segments, which is the last offset} */
  public long elementCount() {
    return elementCount;
  }

  Span offsets(Work work) {
    return work.in(offsets);
  }

  /** {@return the narrowest type with prebuilt algorithms that can number the elements} */
  ElementKind positionKind() {
    return elementCount <= Integer.MAX_VALUE ? ElementKind.I32 : ElementKind.I64;
  }

  /** {@return for each position, the number of its segment, as I32} */
  Span idsAt(Work work, Span positions) {
    Span ids = work.backend.scratch(ElementKind.I32, positions.length());
    work.search(offsets(work).slice(1, count()), positions, Search.UPPER_BOUND, ids);
    return ids;
  }

  Span positions(Work work) {
    return work.number(work.backend.scratch(positionKind(), elementCount));
  }

  /** Frees the offsets behind the work that uses them. Closing again does nothing. */
  @Override
  public void close() {
    owner.close();
  }
}
