package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Search;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;

/**
 * A division of a buffer into consecutive segments, made by {@link Primitives#segments}. It holds a
 * checked copy of the offsets, which belongs to the stream or scope that made it. Any thread and
 * any stream of that device may use it, and nothing here blocks.
 */
public final class Segments implements AutoCloseable {
  private final Owner owner;
  final DeviceBuffer<I64> bounds;
  private final long elementCount;
  private final long longest;

  private Segments(Owner owner, DeviceBuffer<I64> bounds, long elementCount, long longest) {
    this.longest = longest;
    this.owner = owner;
    this.bounds = bounds;
    this.elementCount = elementCount;
  }

  static Segments of(Call call, DeviceVector<? extends Integral> given) {
    long count = given.length() - 1;
    if (count < 0 || count >= Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "there must be 1 to 2^31 - 1 offsets, not " + given.length());
    }
    call.refuseCapture("segments");
    return call.build(
        "Segments",
        owner -> {
          DeviceBuffer<I64> copy = call.allocate(owner, I64.TYPE, given.length());
          Evaluation.store(call, Expr.of(given, I64.TYPE).node, Region.of(copy));
          long longest = check(call, copy);
          return new Segments(
              owner, copy, call.fetch(Strided.of(copy).addressOf(count), Long.BYTES), longest);
        });
  }

  /** {@return the length of the longest segment} */
  private static long check(Call call, DeviceBuffer<I64> offsets) {
    long first = call.fetch(Strided.firstOf(offsets), Long.BYTES);
    if (first != 0) {
      throw new IllegalArgumentException("offsets[0] is " + first + ", but must be 0");
    }
    Node start = Operands.shifted(offsets, false);
    Node end = Operands.shifted(offsets, true);
    Node falls = end.compare(Op.LESS, start);
    // One pass finds the longest, or that some offset falls.
    long longest =
        Evaluation.fetch(
            call,
            Folds.fold(
                falls.select(end.literal(Long.MAX_VALUE), end.apply(Op.SUBTRACT, start)),
                Axes.ALL,
                Op.MAX));
    long at =
        longest < Long.MAX_VALUE
            ? falls.count()
            : Evaluation.fetch(call, Operands.firstOrLength(falls));
    if (at < falls.count()) {
      throw new IllegalArgumentException(
          "offsets[" + (at + 1) + "] is less than offsets[" + at + "]");
    }
    return Math.max(0, longest);
  }

  /** {@return the number of segments} */
  public long count() {
    return bounds.length() - 1;
  }

  /** {@return the number of elements in all segments, which is the last offset} */
  public long elementCount() {
    return elementCount;
  }

  /** Its bounds have passed the gate. */
  Offsets offsets() {
    return new Offsets(Strided.of(bounds), longest);
  }

  /** {@return for each element, the number of its segment, as I32} There are some. */
  Strided ids(Operands on) {
    ElementKind kind = elementCount <= Integer.MAX_VALUE ? ElementKind.I32 : ElementKind.I64;
    Strided positions = on.stored(Expr.index(0, elementCount).node.cast(kind), elementCount);
    Strided ids =
        kind == ElementKind.I32 ? positions : on.backend.scratch(ElementKind.I32, elementCount);
    on.backend.search(Strided.of(bounds).slice(1, count()), positions, Search.UPPER_BOUND, ids);
    return ids;
  }

  /** Frees the offsets behind the work that uses them. Closing again does nothing. */
  @Override
  public void close() {
    owner.close();
  }
}
