package dev.culebra.primitives;

import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Element;
import dev.culebra.ElementKind;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The {@link Primitives} that compute or move elements one by one. They take views at any stride.
 * To fill a view, use {@link DeviceStream#fill(DeviceMemory, double)}.
 */
public sealed interface Transforms permits Primitives {
  /** A function of three elements. */
  @FunctionalInterface
  interface Ternary<A extends Ordered, B extends Ordered, C extends Ordered, R extends Ordered> {
    /** {@return the result, as an expression} */
    Expr<R> apply(Expr<A> a, Expr<B> b, Expr<C> c);
  }

  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /**
   * Sets {@code out[i] = function(in[i])}, in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <A extends Ordered, R extends Ordered> void transform(
      DeviceVector<A> in, Function<Expr<A>, Expr<R>> function, DeviceVector<R> out) {
    map(Lambdas.function(in, function), out, in);
  }

  /**
   * Sets {@code out[i] = function(a[i], b[i])}, in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <A extends Ordered, B extends Ordered, R extends Ordered> void transform(
      DeviceVector<A> a,
      DeviceVector<B> b,
      BiFunction<Expr<A>, Expr<B>, Expr<R>> function,
      DeviceVector<R> out) {
    Checks.length("out", out, a.length());
    Checks.length("out", out, b.length());
    map(Lambdas.function(a, b, function), out, a, b);
  }

  /**
   * Sets {@code out[i] = function(a[i], b)}, in place or not, where earlier work may compute b. It
   * does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <A extends Ordered, B extends Ordered, R extends Ordered> void transform(
      DeviceVector<A> a,
      DeviceScalar<B> b,
      BiFunction<Expr<A>, Expr<B>, Expr<R>> function,
      DeviceVector<R> out) {
    Checks.inPlaceOrDisjoint("out", out, a);
    Lambda lambda = Lambdas.function(a, b, function);
    try (Work work = new Work(stream())) {
      Strided target = work.out(out);
      Strided first = work.in(a);
      boolean copies = Checks.overlap(out, b) && !lambda.result().isFormula();
      Strided second = copies ? work.copyOf(work.in(b)) : work.in(b);
      work.transform(lambda, target, first, second.repeat(a.length()));
    }
  }

  /**
   * Sets {@code out[i] = function(a[i], b[i], c[i])}, in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <A extends Ordered, B extends Ordered, C extends Ordered, R extends Ordered>
      void transform(
          DeviceVector<A> a,
          DeviceVector<B> b,
          DeviceVector<C> c,
          Ternary<A, B, C, R> function,
          DeviceVector<R> out) {
    List.of(a, b, c).forEach(in -> Checks.length("out", out, in.length()));
    Expr<A> x = Lambdas.parameter(0, a);
    Expr<B> y = Lambdas.parameter(1, b);
    Expr<C> z = Lambdas.parameter(2, c);
    map(new Lambda(function.apply(x, y, z).node, x.node, y.node, z.node), out, a, b, c);
  }

  /**
   * Sets {@code out[i] = function(i)}. It does not block.
   *
   * @throws IllegalArgumentException if the function breaks a rule of {@link Expr}
   */
  default <R extends Ordered> void tabulate(
      Function<Expr<I64>, Expr<R>> function, DeviceVector<R> out) {
    map(new Lambda(function.apply(new Expr<>(Formulas.index(out.length()))).node), out);
  }

  /**
   * Sets {@code out[i] = start + i * step}, in the arithmetic of its type. It does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code start} or {@code step}
   */
  default <T extends Ordered> void sequence(Number start, Number step, DeviceVector<T> out) {
    tabulate(i -> i.cast(out.type()).times(step).plus(start), out);
  }

  /**
   * Casts each element as {@link Expr#cast} does, in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <A extends Ordered, R extends Ordered> void convert(
      DeviceVector<A> in, DeviceVector<R> out) {
    transform(in, a -> a.cast(out.type()), out);
  }

  /**
   * Sets {@code out[i] = operator(in[i], in[i - 1])} and copies the first element, in place or not.
   * It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void adjacentDifferenceLeft(
      DeviceVector<T> in, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    adjacentDifferenceRight(in.reversed(), operator, out.reversed());
  }

  /**
   * Sets {@code out[i] = operator(in[i], in[i + 1])} and copies the last element, in place or not.
   * It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void adjacentDifferenceRight(
      DeviceVector<T> in, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    boolean inPlace = Checks.inPlaceOrDisjoint("out", out, in);
    Program program = Lambdas.operator(in, operator);
    try (Work work = new Work(stream())) {
      Strided source = work.in(in);
      Strided target = work.out(out);
      long last = in.length() - 1;
      if (last >= 0) {
        Strided next = inPlace ? work.copyOf(source.slice(1, last)) : source.slice(1, last);
        work.transform(program, target.slice(0, last), source.slice(0, last), next);
        work.copy(source.slice(last, 1), target.slice(last, 1));
      }
    }
  }

  /**
   * Sets {@code out[i] = source[indices[i]]}, for elements of any type. It checks its input, which
   * waits for the stream; {@link #gatherOrZero} does not.
   *
   * @throws IndexOutOfBoundsException if an index is not in {@code source}
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Element> void gather(
      DeviceVector<T> source, DeviceVector<? extends Integral> indices, DeviceVector<T> out) {
    try (Work work = new Work(stream())) {
      work.reads(source);
      work.writes(out);
      checkIndices(work, "gather", indices, source.length());
      gatherOrZero(source, indices, out);
    }
  }

  /**
   * Gathers, and writes 0 for an index that is not in {@code source}. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Element> void gatherOrZero(
      DeviceVector<T> source, DeviceVector<? extends Integral> indices, DeviceVector<T> out) {
    Checks.length("out", out, indices.length());
    Checks.disjoint("out", out, source, indices);
    try (Work work = new Work(stream())) {
      Strided at = work.in(indices);
      List<Strided> from = Elements.words(work.in(source));
      List<Strided> to = Elements.words(work.out(out));
      for (int word = 0; word < to.size() && at.length() > 0; word++) {
        work.backend.gather(from.get(word), at, to.get(word));
      }
    }
  }

  /**
   * Sets {@code target[indices[i]] = in[i]}, for elements of any type. Where an index repeats, any
   * of its elements may stay, and of a {@code C128} the parts of two. It checks its input, which
   * waits for the stream; {@link #scatterInRange} does not.
   *
   * @throws IndexOutOfBoundsException if an index is not in {@code target}
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <T extends Element> void scatter(
      DeviceVector<T> in, DeviceVector<? extends Integral> indices, DeviceVector<T> target) {
    try (Work work = new Work(stream())) {
      work.reads(in);
      work.writes(target);
      checkIndices(work, "scatter", indices, target.length());
      scatterInRange(in, indices, target);
    }
  }

  /**
   * Scatters, and skips an index that is not in {@code target}. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  default <T extends Element> void scatterInRange(
      DeviceVector<T> in, DeviceVector<? extends Integral> indices, DeviceVector<T> target) {
    Checks.length("indices", indices, in.length());
    Checks.disjoint("target", target, in, indices);
    try (Work work = new Work(stream())) {
      Strided at = work.in(indices);
      List<Strided> from = Elements.words(work.in(in));
      List<Strided> to = Elements.words(work.out(target));
      for (int word = 0; word < to.size() && at.length() > 0; word++) {
        work.backend.scatter(from.get(word), at, to.get(word));
      }
    }
  }

  private void map(Lambda function, DeviceVector<?> out, DeviceVector<?>... inputs) {
    for (DeviceVector<?> in : inputs) {
      Checks.inPlaceOrDisjoint("out", out, in);
    }
    try (Work work = new Work(stream())) {
      work.transform(function, work.out(out), work.in(inputs));
    }
  }

  private static void checkIndices(
      Work work, String operation, DeviceVector<?> indices, long length) {
    Strided span = work.in(indices);
    Node[] index = {Node.input(0, span.kind())};
    Node unsigned = index[0].cast(ElementKind.U64);
    long at =
        work.findFirst(
            operation, unsigned.constant(length).compare(Op.LESS_OR_EQUAL, unsigned), index, span);
    if (at >= 0) {
      throw new IndexOutOfBoundsException(
          "indices["
              + at
              + "] is "
              + work.read(span.slice(at, 1))
              + ", but there are "
              + length
              + " elements");
    }
  }
}
