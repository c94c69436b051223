package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementKind;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.U8;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.function.Function;

/**
 * The {@link Primitives} that keep some elements, or group them. All keep the elements' order, in
 * every part. An output may not overlap an input. That of a selection must be at least as long as
 * the input, and is left alone past the count.
 */
public sealed interface Selections permits Primitives {
  /**
   * The lengths of the first two parts of a three-way partition.
   *
   * @param first the number of elements that meet the first predicate
   * @param second the number that meet only the second
   */
  record PartSizes(long first, long second) {}

  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /**
   * Copies the elements that meet {@code predicate}, and counts them. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Ordered> void select(
      DeviceBuffer<T> in,
      Function<Expr<T>, Condition> predicate,
      DeviceBuffer<T> out,
      DeviceScalar<I64> count) {
    checkSelect(in, out, count);
    Lambda test = Lambdas.predicate(in, predicate);
    try (Work work = begin(in, out, count)) {
      if (in.length() == 0) {
        work.fill(work.out(count), 0);
      } else if (test.result().isFormula()) {
        select(work, in, flags(work, test, in), out, count);
      } else {
        work.backend.selectIf(work.in(in), test.program(), work.out(out), work.out(count));
      }
    }
  }

  /**
   * Copies the elements that meet {@code predicate}. {@return their number} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> long select(
      DeviceBuffer<T> in, Function<Expr<T>, Condition> predicate, DeviceBuffer<T> out) {
    return Work.countOnHost(stream(), "select", count -> select(in, predicate, out, count));
  }

  /**
   * Copies the elements whose flag is not 0, and counts them. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Element> void select(
      DeviceBuffer<T> in,
      DeviceBuffer<? extends Integral> flags,
      DeviceBuffer<T> out,
      DeviceScalar<I64> count) {
    try (Work work = begin(in, out, count)) {
      select(work, in, byteFlags(work, flags, out, count), out, count);
    }
  }

  /**
   * Copies the elements whose flag is not 0. {@return their number} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Element> long select(
      DeviceBuffer<T> in, DeviceBuffer<? extends Integral> flags, DeviceBuffer<T> out) {
    return Work.countOnHost(stream(), "select", count -> select(in, flags, out, count));
  }

  /**
   * Copies the first of each run of equal, adjacent elements, and counts them. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Ordered> void unique(
      DeviceBuffer<T> in, DeviceBuffer<T> out, DeviceScalar<I64> count) {
    try (Work work = begin(in, out, count)) {
      select(work, in, runStarts(work, work.in(in)), out, count);
    }
  }

  /**
   * Copies the first of each run of equal, adjacent elements. {@return their number} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> long unique(DeviceBuffer<T> in, DeviceBuffer<T> out) {
    return Work.countOnHost(stream(), "unique", count -> unique(in, out, count));
  }

  /**
   * Copies the first key and value of each run of equal, adjacent keys, and counts them. It does
   * not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <K extends Ordered, V extends Element> void uniqueByKey(
      DeviceBuffer<K> keys,
      DeviceBuffer<V> values,
      DeviceBuffer<K> keysOut,
      DeviceBuffer<V> valuesOut,
      DeviceScalar<I64> count) {
    Checks.length("values", values, keys.length());
    Checks.room("keysOut", keysOut, keys.length());
    Checks.disjoint("keysOut", keysOut, keys, values, valuesOut, count);
    Checks.disjoint("keys", keys, valuesOut, count);
    try (Work work = begin(values, keysOut, valuesOut, count)) {
      Strided starts = runStarts(work, work.in(keys));
      select(work, values, starts, valuesOut, count);
      select(work, keys, starts, keysOut, count);
    }
  }

  /**
   * Copies the first key and value of each run of equal, adjacent keys. {@return their number} It
   * blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered, V extends Element> long uniqueByKey(
      DeviceBuffer<K> keys,
      DeviceBuffer<V> values,
      DeviceBuffer<K> keysOut,
      DeviceBuffer<V> valuesOut) {
    return Work.countOnHost(
        stream(), "uniqueByKey", count -> uniqueByKey(keys, values, keysOut, valuesOut, count));
  }

  /**
   * Copies the elements that meet {@code predicate}, and counts them; then copies the others. It
   * does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Ordered> void partition(
      DeviceBuffer<T> in,
      Function<Expr<T>, Condition> predicate,
      DeviceBuffer<T> out,
      DeviceScalar<I64> count) {
    try (Work work = begin(in, out, count)) {
      partition(work, in, flags(work, Lambdas.predicate(in, predicate), in), out, count);
    }
  }

  /**
   * Copies the elements that meet {@code predicate}, then the others. {@return how many meet it} It
   * blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> long partition(
      DeviceBuffer<T> in, Function<Expr<T>, Condition> predicate, DeviceBuffer<T> out) {
    return Work.countOnHost(stream(), "partition", count -> partition(in, predicate, out, count));
  }

  /**
   * Copies the elements whose flag is not 0, and counts them; then copies the others. It does not
   * block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Element> void partition(
      DeviceBuffer<T> in,
      DeviceBuffer<? extends Integral> flags,
      DeviceBuffer<T> out,
      DeviceScalar<I64> count) {
    try (Work work = begin(in, out, count)) {
      partition(work, in, byteFlags(work, flags, out, count), out, count);
    }
  }

  /**
   * Copies the elements whose flag is not 0, then the others. {@return how many are flagged} It
   * blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Element> long partition(
      DeviceBuffer<T> in, DeviceBuffer<? extends Integral> flags, DeviceBuffer<T> out) {
    return Work.countOnHost(stream(), "partition", count -> partition(in, flags, out, count));
  }

  /**
   * Copies the elements that meet {@code first}, then the rest that meet {@code second}, then the
   * others, and counts the first two parts. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Ordered> void partitionThreeWay(
      DeviceBuffer<T> in,
      Function<Expr<T>, Condition> first,
      Function<Expr<T>, Condition> second,
      DeviceBuffer<T> out,
      DeviceScalar<I64> firstCount,
      DeviceScalar<I64> secondCount) {
    Checks.length("out", out, in.length());
    Checks.disjoint("out", out, in, firstCount, secondCount);
    Checks.disjoint("firstCount", firstCount, in, secondCount);
    Checks.disjoint("secondCount", secondCount, in);
    Lambda part =
        Lambdas.function(in, a -> first.apply(a).select(2, second.apply(a).cast(U8.TYPE)));
    try (Work work = begin(in, out, firstCount, secondCount)) {
      Strided parts = flags(work, part, in);
      Strided firstSize = work.out(firstCount);
      Strided secondSize = work.out(secondCount);
      Strided both = work.backend.scratch(ElementKind.I64, 1);
      copyFlagged(work, in, parts, 2, Strided.NONE, out, firstSize);
      copyFlagged(work, in, parts, 1, firstSize, out, secondSize);
      work.transform(Program.operator(ElementKind.I64, Op.ADD), both, firstSize, secondSize);
      copyFlagged(work, in, parts, 0, both, out, work.backend.scratchLike(both));
    }
  }

  /**
   * Partitions in three. {@return the lengths of the first two parts} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> PartSizes partitionThreeWay(
      DeviceBuffer<T> in,
      Function<Expr<T>, Condition> first,
      Function<Expr<T>, Condition> second,
      DeviceBuffer<T> out) {
    try (Work work = new Work(stream())) {
      work.call.refuseCapture("partitionThreeWay to the host");
      DeviceBuffer<I64> counts = work.call.temporary(I64.TYPE, 2);
      partitionThreeWay(in, first, second, out, counts.element(0), counts.element(1));
      long[] sizes = stream().download(counts);
      return new PartSizes(sizes[0], sizes[1]);
    }
  }

  private static Strided flags(Work work, Lambda function, DeviceBuffer<?> in) {
    Strided flags = work.backend.scratch(ElementKind.U8, in.length());
    work.transform(function, flags, work.in(in));
    return flags;
  }

  private static Strided byteFlags(Work work, DeviceBuffer<?> flags, DeviceMemory<?>... outputs) {
    Checks.disjoint("flags", flags, outputs);
    ElementKind kind = flags.type().kind();
    if (kind.byteSize() == 1) {
      return work.in(flags);
    }
    Node flag = Node.input(0, kind);
    Lambda isSet = new Lambda(flag.compare(Op.EQUAL, flag.constant(0)).not(), flag);
    return flags(work, isSet, flags);
  }

  private static Strided runStarts(Work work, Strided keys) {
    Strided flags = work.backend.scratch(ElementKind.U8, keys.length());
    long rest = keys.length() - 1;
    Program differ =
        Program.binary(
            keys.kind(),
            (a, b) -> a.compare(Op.SORTS_BEFORE, b).apply(Op.OR, b.compare(Op.SORTS_BEFORE, a)));
    work.fill(flags.slice(0, Math.min(1, keys.length())), 1);
    work.transform(differ, flags.slice(1, rest), keys.slice(0, rest), keys.slice(1, rest));
    return flags;
  }

  private static void select(
      Work work, DeviceBuffer<?> in, Strided flags, DeviceBuffer<?> out, DeviceScalar<I64> count) {
    Checks.length("in", in, flags.length());
    checkSelect(in, out, count);
    copyFlagged(work, in, flags, -1, Strided.NONE, out, work.out(count));
  }

  private static void checkSelect(
      DeviceBuffer<?> in, DeviceBuffer<?> out, DeviceScalar<I64> count) {
    Checks.room("out", out, in.length());
    Checks.disjoint("out", out, in, count);
    Checks.disjoint("count", count, in);
  }

  /** Flags are worked out before the outputs are used, so those pass the gate here. */
  private Work begin(DeviceBuffer<?> in, DeviceMemory<?>... outputs) {
    Work work = new Work(stream());
    try {
      work.reads(in);
      work.writes(outputs);
      return work;
    } catch (RuntimeException | Error e) {
      work.close();
      throw e;
    }
  }

  /** The vendors' partitions write the rejected elements backwards, so each part is a selection. */
  private static void partition(
      Work work, DeviceBuffer<?> in, Strided flags, DeviceBuffer<?> out, DeviceScalar<I64> count) {
    Checks.length("out", out, in.length());
    select(work, in, flags, out, count);
    copyFlagged(work, in, flags, 0, work.in(count), out, work.backend.scratch(ElementKind.I64, 1));
  }

  private static void copyFlagged(
      Work work,
      DeviceBuffer<?> in,
      Strided flags,
      int wanted,
      Strided start,
      DeviceBuffer<?> out,
      Strided count) {
    Strided source = Elements.bits(work.in(in));
    Strided target = Elements.bits(work.out(out));
    if (in.length() == 0) {
      work.fill(count, 0);
    } else {
      work.backend.select(source, flags, wanted, start, target, count);
    }
  }
}
