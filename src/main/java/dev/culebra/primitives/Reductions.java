package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The {@link Primitives} that fold elements into fewer. An operator must be associative and
 * commutative. Sums wrap in the type of the input; to sum in a wider one, cast in {@link
 * #transformReduce}. A sum of floats may differ between devices in its last bits, and one by key
 * also between runs on a GPU.
 *
 * <p>A result on the host is a {@link Long} or a {@link Double}. A {@code U64} that no long holds
 * is a {@link java.math.BigInteger}, whose {@code longValue} has its bits.
 */
public sealed interface Reductions permits Primitives {
  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /**
   * Folds {@code in}, starting from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}, or {@code
   *     result} overlaps an input
   */
  default <T extends Ordered> void reduce(
      DeviceVector<T> in,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceScalar<T> result) {
    fold(Lambda.identity(in.type().kind()), initial, operator, result, in);
  }

  /**
   * {@return the fold of {@code in}, starting from {@code initial}} It blocks.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> Number reduce(
      DeviceVector<T> in, Number initial, BinaryOperator<Expr<T>> operator) {
    return Work.onHost(
        stream(), "reduce", in.type(), result -> reduce(in, initial, operator, result));
  }

  /**
   * Adds up {@code in}. It does not block.
   *
   * @throws IllegalArgumentException if {@code result} overlaps {@code in}
   */
  default <T extends Ordered> void sum(DeviceVector<T> in, DeviceScalar<T> result) {
    reduce(in, 0, Expr::plus, result);
  }

  /**
   * {@return the sum of {@code in}} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> Number sum(DeviceVector<T> in) {
    return reduce(in, 0, Expr::plus);
  }

  /**
   * Finds the least element, by {@link Math#min}. That of none is the type's greatest value, or ∞.
   * It does not block.
   *
   * @throws IllegalArgumentException if {@code result} overlaps {@code in}
   */
  default <T extends Ordered> void min(DeviceVector<T> in, DeviceScalar<T> result) {
    ElementKind kind = in.type().kind();
    reduce(in, Elements.toNumber(kind, Elements.greatest(kind)), Expr::min, result);
  }

  /**
   * {@return what {@link #min(DeviceVector, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalArgumentException if there are no elements
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> Number min(DeviceVector<T> in) {
    requireSome("min", in);
    return Work.onHost(stream(), "min", in.type(), result -> min(in, result));
  }

  /**
   * Finds the greatest element, by {@link Math#max}. That of none is the type's least value, or −∞.
   * It does not block.
   *
   * @throws IllegalArgumentException if {@code result} overlaps {@code in}
   */
  default <T extends Ordered> void max(DeviceVector<T> in, DeviceScalar<T> result) {
    ElementKind kind = in.type().kind();
    reduce(in, Elements.toNumber(kind, Elements.least(kind)), Expr::max, result);
  }

  /**
   * {@return what {@link #max(DeviceVector, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalArgumentException if there are no elements
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Ordered> Number max(DeviceVector<T> in) {
    requireSome("max", in);
    return Work.onHost(stream(), "max", in.type(), result -> max(in, result));
  }

  /**
   * Finds the first index of the minimum, so of the first NaN if there is one; or -1 if empty. It
   * does not block.
   */
  default void argmin(DeviceBuffer<? extends Ordered> in, DeviceScalar<I64> index) {
    argExtreme(in, false, index);
  }

  /**
   * {@return what {@link #argmin(DeviceBuffer, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  default long argmin(DeviceBuffer<? extends Ordered> in) {
    return Work.countOnHost(stream(), "argmin", index -> argmin(in, index));
  }

  /**
   * Finds the first index of the maximum, so of the first NaN if there is one; or -1 if empty. It
   * does not block.
   */
  default void argmax(DeviceBuffer<? extends Ordered> in, DeviceScalar<I64> index) {
    argExtreme(in, true, index);
  }

  /**
   * {@return what {@link #argmax(DeviceBuffer, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  default long argmax(DeviceBuffer<? extends Ordered> in) {
    return Work.countOnHost(stream(), "argmax", index -> argmax(in, index));
  }

  /**
   * Folds {@code function(in[i])} in one pass, without storing it. It does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}, or {@code
   *     result} overlaps an input
   */
  default <A extends Ordered, R extends Ordered> void transformReduce(
      DeviceVector<A> in,
      Function<Expr<A>, Expr<R>> function,
      Number initial,
      BinaryOperator<Expr<R>> operator,
      DeviceScalar<R> result) {
    fold(Lambdas.function(in, function), initial, operator, result, in);
  }

  /**
   * {@return the fold of {@code function(in[i])}, whose results are of {@code type}} It blocks.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}
   * @throws IllegalStateException if the stream is capturing
   */
  default <A extends Ordered, R extends Ordered> Number transformReduce(
      DeviceVector<A> in,
      ElementType<R> type,
      Function<Expr<A>, Expr<R>> function,
      Number initial,
      BinaryOperator<Expr<R>> operator) {
    return Work.onHost(
        stream(),
        "transformReduce",
        type,
        result -> transformReduce(in, function, initial, operator, result));
  }

  /**
   * Folds {@code function(a[i], b[i])} in one pass, without storing it. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, an integer type cannot hold {@code
   *     initial}, or {@code result} overlaps an input
   */
  default <A extends Ordered, B extends Ordered, R extends Ordered> void transformReduce(
      DeviceVector<A> a,
      DeviceVector<B> b,
      BiFunction<Expr<A>, Expr<B>, Expr<R>> function,
      Number initial,
      BinaryOperator<Expr<R>> operator,
      DeviceScalar<R> result) {
    Checks.length("b", b, a.length());
    fold(Lambdas.function(a, b, function), initial, operator, result, a, b);
  }

  /**
   * Folds the values of each run of equal, adjacent keys, and counts the runs. The outputs must be
   * as long as the inputs, and are left alone past the count. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <K extends Ordered, T extends Ordered> void reduceByKey(
      DeviceBuffer<K> keys,
      DeviceBuffer<T> values,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<K> keysOut,
      DeviceBuffer<T> valuesOut,
      DeviceScalar<I64> count) {
    Checks.length("values", values, keys.length());
    Checks.disjoint("values", values, keysOut, valuesOut, count);
    try (Work work = new Work(stream())) {
      reduceRuns(
          work,
          keys,
          work.in(values),
          Lambdas.operator(values, operator),
          keysOut,
          valuesOut,
          count);
    }
  }

  /**
   * Folds the values of each run of equal, adjacent keys. {@return the number of runs} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered, T extends Ordered> long reduceByKey(
      DeviceBuffer<K> keys,
      DeviceBuffer<T> values,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<K> keysOut,
      DeviceBuffer<T> valuesOut) {
    return Work.countOnHost(
        stream(),
        "reduceByKey",
        count -> reduceByKey(keys, values, operator, keysOut, valuesOut, count));
  }

  /**
   * Writes the key and the length of each run of equal, adjacent keys, and counts the runs. The
   * outputs must be as long as the input, and are left alone past the count. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <K extends Ordered> void runLengthEncode(
      DeviceBuffer<K> keys,
      DeviceBuffer<K> keysOut,
      DeviceBuffer<? extends Integral> lengths,
      DeviceScalar<I64> count) {
    Checks.canHold("lengths", lengths, keys.length());
    ElementKind kind = lengths.type().kind();
    try (Work work = new Work(stream())) {
      work.reads(keys);
      work.writes(keysOut, lengths, count);
      Strided one = work.backend.scratch(kind, 1);
      work.fill(one, 1);
      reduceRuns(
          work,
          keys,
          one.repeat(keys.length()),
          Program.operator(kind, Op.ADD),
          keysOut,
          lengths,
          count);
    }
  }

  /**
   * Writes the key and the length of each run of equal, adjacent keys. {@return the number of runs}
   * It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered> long runLengthEncode(
      DeviceBuffer<K> keys, DeviceBuffer<K> keysOut, DeviceBuffer<? extends Integral> lengths) {
    return Work.countOnHost(
        stream(), "runLengthEncode", count -> runLengthEncode(keys, keysOut, lengths, count));
  }

  /**
   * Folds each segment, starting from {@code initial}, into one element of {@code out}. It does not
   * block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Ordered> void segmentedReduce(
      DeviceBuffer<T> in,
      Segments segments,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    Checks.length("in", in, segments.elementCount());
    Checks.length("out", out, segments.count());
    Checks.disjoint("out", out, in);
    Program fold = Lambdas.operator(in, operator);
    long start = Elements.of(in.type().kind(), initial);
    try (Work work = new Work(stream())) {
      Strided source = work.in(in);
      var offsets = segments.offsets(work);
      Strided target = work.out(out);
      if (out.length() > 0) {
        work.backend.segmentedReduce(source, offsets, fold, start, target);
      }
    }
  }

  private <R extends Ordered> void fold(
      Lambda function,
      Number initial,
      BinaryOperator<Expr<R>> operator,
      DeviceScalar<R> result,
      DeviceVector<?>... inputs) {
    Checks.disjoint("result", result, inputs);
    Program fold = Lambdas.operator(result, operator);
    long start = Elements.of(result.type().kind(), initial);
    try (Work work = new Work(stream())) {
      Strided target = work.out(result);
      Strided[] sources = work.in(inputs);
      long length = inputs[0].length();
      if (function.result().isFormula()) {
        // An operator with no identity cannot be part of a formula's pass.
        Strided values = work.backend.scratch(target.kind(), length);
        work.transform(function, values);
        work.reduce(Program.identity(target.kind()), length, fold, start, target, values);
      } else {
        work.reduce(function.program(), length, fold, start, target, sources);
      }
    }
  }

  private static void requireSome(String operation, DeviceVector<?> in) {
    if (in.length() == 0) {
      throw new IllegalArgumentException(
          "there is no " + operation + " of no elements; reduce takes an initial value");
    }
  }

  private void argExtreme(DeviceBuffer<?> in, boolean greatest, DeviceScalar<I64> index) {
    try (Work work = new Work(stream())) {
      Strided source = work.in(in);
      Strided target = work.out(index);
      if (in.length() == 0) {
        work.fill(target, -1);
      } else {
        work.copy(work.backend.argExtreme(source, greatest), target);
      }
    }
  }

  private static void reduceRuns(
      Work work,
      DeviceBuffer<?> keys,
      Strided values,
      Program operator,
      DeviceBuffer<?> keysOut,
      DeviceBuffer<?> out,
      DeviceScalar<I64> count) {
    Checks.room("keysOut", keysOut, keys.length());
    Checks.room("the second output", out, keys.length());
    Checks.disjoint("keys", keys, keysOut, out, count);
    Checks.disjoint("keysOut", keysOut, out, count);
    Checks.disjoint("count", count, out);
    Strided source = work.in(keys);
    Strided keyTarget = work.out(keysOut);
    Strided target = work.out(out);
    if (keys.length() == 0) {
      work.fill(work.out(count), 0);
    } else {
      work.backend.reduceByKey(source, values, operator, keyTarget, target, work.out(count));
    }
  }
}
