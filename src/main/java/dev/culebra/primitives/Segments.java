package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Search;
import dev.culebra.internal.view.Strided;

/**
 * A division of a buffer into consecutive segments, made by {@link Primitives#segments}. It holds a
 * checked copy of the offsets, which belongs to the stream or scope that made it. Any thread and
 * any stream of that device may use it, and nothing here blocks.
 */
public final class Segments implements AutoCloseable {
  private final Owner owner;
  private final DeviceBuffer<I64> offsets;
  private final long elementCount;
  private final long longest;

  private Segments(Owner owner, DeviceBuffer<I64> offsets, long elementCount, long longest) {
    this.longest = longest;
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
    return work.call.build(
        "Segments",
        owner -> {
          DeviceBuffer<I64> copy = work.call.allocate(owner, I64.TYPE, given.length());
          Strided offsets = work.out(copy);
          work.transform(
              Program.unary(given.type().kind(), a -> a.cast(ElementKind.I64)),
              offsets,
              work.in(given));
          long longest = check(work, offsets, count);
          return new Segments(owner, copy, work.read(offsets.slice(count, 1)), longest);
        });
  }

  /** {@return the length of the longest segment} */
  private static long check(Work work, Strided offsets, long count) {
    long first = work.read(offsets);
    if (first != 0) {
      throw new IllegalArgumentException("offsets[0] is " + first + ", but must be 0");
    }
    Node[] pair = {Node.input(0, ElementKind.I64), Node.input(1, ElementKind.I64)};
    Node falls = pair[1].compare(Op.LESS, pair[0]);
    Strided[] bounds = {offsets.slice(0, count), offsets.slice(1, count)};
    // One pass finds the longest, or that some offset falls.
    Node length =
        falls.select(pair[0].constant(Long.MAX_VALUE), pair[1].apply(Op.SUBTRACT, pair[0]));
    Strided found = work.backend.scratch(ElementKind.I64, 1);
    work.reduce(
        Program.of(length, pair),
        count,
        Program.operator(ElementKind.I64, Op.MAX),
        0,
        found,
        bounds);
    long longest = work.read(found);
    long at = longest < Long.MAX_VALUE ? -1 : work.findFirst("segments", falls, pair, bounds);
    if (at >= 0) {
      throw new IllegalArgumentException(
          "offsets[" + (at + 1) + "] is less than offsets[" + at + "]");
    }
    return longest;
  }

  /** {@return the number of segments} */
  public long count() {
    return offsets.length() - 1;
  }

  /** {@return the number of elements in all segments, which is the last offset} */
  public long elementCount() {
    return elementCount;
  }

  Offsets offsets(Work work) {
    return new Offsets(work.in(offsets), longest);
  }

  /** {@return for each element, the number of its segment, as I32} */
  Strided ids(Work work) {
    Strided ends = work.in(offsets).slice(1, count());
    ElementKind kind = elementCount <= Integer.MAX_VALUE ? ElementKind.I32 : ElementKind.I64;
    Strided positions = work.number(work.backend.scratch(kind, elementCount));
    Strided ids =
        kind == ElementKind.I32 ? positions : work.backend.scratch(ElementKind.I32, elementCount);
    work.search(ends, positions, Search.UPPER_BOUND, ids);
    return ids;
  }

  /** Frees the offsets behind the work that uses them. Closing again does nothing. */
  @Override
  public void close() {
    owner.close();
  }
}
