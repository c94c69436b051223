package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.CarriedBy;
import dev.culebra.Complex;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.Real;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Groups;
import dev.culebra.internal.formula.graph.Halves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Search;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.primitives.Scans.Start;
import dev.culebra.primitives.Sorts.Keyed;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Formulas and parallel algorithms on one stream: kernels of our own or the vendor's on a GPU, and
 * plain Java on the host.
 *
 * {@snippet :
 * Primitives p = stream.primitives();
 * Expr<F32> x = Expr.of(logits);
 * Expr<F32> e = Maths.exp(x.minus(x.maxAlong(1)));
 * p.evaluate(e.dividedBy(e.sumAlong(1)), probabilities); // one kernel
 * p.sortPairs(keys, values, Order.DESCENDING);
 * long kept = p.select(values, v -> v.abs().greaterThan(0.5), out);
 * }
 *
 * <p>Arguments come as inputs, then the lambda, then outputs. These rules hold throughout:
 *
 * <ul>
 *   <li>A method that returns a value waits for the stream, and cannot be captured in a graph. One
 *       that returns nothing only queues work, unless it says that it checks its input. Any may
 *       throw what {@link DeviceStream} lists.
 *   <li>Empty input is legal. A wrong length throws {@link IllegalArgumentException} before
 *       anything is written. Vectors may have any stride.
 *   <li>A result on the host is a {@link Long} or a {@link Double}. A {@code U64} that no long
 *       holds is a {@link java.math.BigInteger}, whose {@code longValue} has its bits.
 *   <li>Keys are ordered, and are equal, as {@link Double#compare} has it.
 *   <li>Elements that are only moved may be of any type. Only gather and scatter move {@code C128};
 *       the others throw {@link IllegalArgumentException} for it.
 *   <li>On a GPU, the first use of an algorithm on a type compiles it, which takes about a second
 *       and is cached on disk. See {@link #warmUp}.
 * </ul>
 *
 * <p><b>Formulas, maps, gathers and whole reductions.</b> A result is broadcast to its output, or
 * else must have its shape but for axes of length 1. An output may overlap anything: the result is
 * as if all values had been computed before any is stored. A map's input may be a {@link
 * DeviceScalar}, which earlier work computes.
 *
 * <p><b>Reductions and scans.</b> An operator must be associative, and in a reduction commutative.
 * The named sums add integers in 64 bits, and a total that its output cannot hold is an {@link
 * ArithmeticException} at the next wait; {@code plus} in a lambda wraps. A sum of floats may differ
 * between devices in its last bits, and a scan or a sum by key also between runs on a GPU. An
 * inclusive scan's {@code out[i]} folds the elements up to {@code in[i]}, and an exclusive scan's
 * stops before it. A scan by key starts afresh at each run of equal, adjacent keys. Every scan may
 * be in place, with its output the same view as its input.
 *
 * <p><b>Sorts and merges</b> are stable. Those that take an {@link Order} are the fastest, and may
 * write any NaN key as {@link Double#NaN}. A comparator says whether its first argument comes
 * strictly before its second, and should be a consistent order: with another, the result is some
 * permutation of the input. If it leaves NaN unordered, as {@code lessThan} does, or is C++ source,
 * NaNs come last.
 *
 * <p><b>Selections</b> keep the elements' order, in every part. An output may not overlap an input,
 * must be at least as long, and is left alone past the count.
 *
 * <p><b>Searches and histograms.</b> What is searched must be ascending, or the results mean
 * nothing. A histogram overwrites its counts, of which there may be 2^30. A bin holds its lower
 * edge and not its upper one, and a sample in no bin, such as NaN, is not counted. With several
 * channels, the samples are interleaved, as in RGBA pixels, and the counts hold each channel's bins
 * in turn.
 *
 * <p>This object owns nothing and needs no closing. Any thread may use it.
 */
public final class Primitives {
  private final DeviceStream stream;
  private final Lookups lookups;
  private final Reductions reductions;
  private final Scans scans;
  private final Sorts sorts;
  private final Selections selections;
  private final Searches searches;
  private final Columns columns;

  /** A function of three elements. */
  @FunctionalInterface
  public interface Ternary<
      A extends Ordered, B extends Ordered, C extends Ordered, R extends Ordered> {
    /** {@return the result, as an expression} */
    Expr<R> apply(Expr<A> a, Expr<B> b, Expr<C> c);
  }

  /**
   * The lengths of the first two parts of a three-way partition.
   *
   * @param first the number of elements that meet the first predicate
   * @param second the number that meet only the second
   */
  public record PartSizes(long first, long second) {}

  Primitives(DeviceStream stream) {
    this.stream = Objects.requireNonNull(stream, "stream");
    lookups = new Lookups(stream);
    reductions = new Reductions(stream);
    scans = new Scans(stream);
    sorts = new Sorts(stream);
    selections = new Selections(stream);
    searches = new Searches(stream);
    columns = new Columns(stream);
  }

  /** {@return the stream on which the work is queued} */
  public DeviceStream stream() {
    return stream;
  }

  // Formulas

  /**
   * {@return a new array with a formula's values, row by row} The stream or the present scope owns
   * it, as any buffer. It does not block.
   */
  public <T extends Ordered> DeviceArray<T> evaluate(ArrayLike<T> formula) {
    return evaluate(List.of(formula)).getFirst();
  }

  /**
   * {@return a new array for each of some formulas, which are computed together} It does not block.
   */
  public <T extends Ordered> List<DeviceArray<T>> evaluate(List<? extends ArrayLike<T>> formulas) {
    return Results.of(
        stream,
        results -> {
          List<DeviceArray<T>> arrays =
              formulas.stream().map(formula -> results.like(formula, formula.shape())).toList();
          evaluate(
              IntStream.range(0, arrays.size())
                  .mapToObj(i -> Expr.of(formulas.get(i)).intoOnce(arrays.get(i)))
                  .toArray(Assignment[]::new));
          return arrays;
        });
  }

  /** {@return a new array of a complex type, with a formula's values} It does not block. */
  public <R extends Real<R>, C extends Complex<R>> DeviceArray<C> evaluate(
      ComplexExpr<R> formula, ElementType<C> type) {
    return Results.one(stream, type, formula.shape(), out -> evaluate(formula.into(out)));
  }

  /**
   * {@return a new array of {@code F16} or {@code BF16}, with a formula's values rounded to nearest
   * even} It does not block.
   *
   * @throws IllegalArgumentException if the type is another
   */
  public <H extends CarriedBy<short[]>> DeviceArray<H> evaluateRounded(
      ArrayLike<F32> formula, ElementType<H> type) {
    return Results.one(stream, type, formula.shape(), out -> evaluateRounded(formula, out));
  }

  /**
   * Stores a formula's values. It does not block.
   *
   * @throws IllegalArgumentException if the shapes do not fit, or {@code out} is a broadcast view
   */
  public <T extends Ordered> void evaluate(ArrayLike<T> formula, DeviceArray<T> out) {
    evaluate(Expr.of(formula).into(out));
  }

  /**
   * Stores a formula's values as {@code F16} or {@code BF16}, rounded to nearest even. It does not
   * block.
   *
   * @throws IllegalArgumentException if {@code out} is of another type, or as {@link Expr#into}
   *     does
   */
  public void evaluateRounded(
      ArrayLike<F32> formula, DeviceArray<? extends CarriedBy<short[]>> out) {
    evaluate(new Assignment(Halves.write(Expr.nodeOf(formula), Region.of(out))));
  }

  /**
   * Stores several formulas, in one pass where their shapes allow it, and computes once what they
   * share. It does not block.
   *
   * @throws IllegalArgumentException if together they have more than 100,000 operations
   */
  public void evaluate(Assignment... assignments) {
    try (Call call = Call.begin(stream)) {
      Assignment.together(assignments).run(call);
    }
  }

  /**
   * {@return how {@link #evaluate} would run on this device: a line for each pass over memory,
   * which on a GPU is a kernel, and for each temporary} It runs nothing, and does not block.
   */
  public String explain(Assignment... assignments) {
    try (Call call = Call.begin(stream)) {
      return Assignment.together(assignments).explain(call);
    }
  }

  /**
   * {@return the one value of a formula, as a {@link Long} or a {@link Double}} It blocks.
   *
   * @throws IllegalArgumentException if it has more or fewer
   * @throws IllegalStateException if the stream is capturing
   */
  public Number value(ArrayLike<? extends Ordered> formula) {
    Node value = RuntimeChecks.widened(Expr.nodeOf(formula));
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("a formula's value on the host");
      return Elements.toNumber(value.kind(), Evaluation.fetch(call, value));
    }
  }

  /**
   * {@return the sum of all of a formula's values} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public Number sum(ArrayLike<? extends Ordered> formula) {
    return value(Expr.of(formula).sumAll());
  }

  /**
   * {@return for how many elements a condition holds} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public long count(Condition condition) {
    return value(condition.countAll()).longValue();
  }

  /**
   * Finds the first {@code k} of each row in an order, and their positions. A row runs along the
   * last axis, and of equal values the earlier comes first. Up to 256 are found in one pass; more
   * sort each row in scratch memory. It does not block.
   *
   * @throws IllegalArgumentException if {@code k} is negative or more than a row has, the order is
   *     of some bits only, an output does not have {@code k} for each row, or the indices' type is
   *     too narrow
   */
  public <T extends Ordered> void topK(
      ArrayLike<T> formula,
      long k,
      Order order,
      DeviceArray<T> values,
      DeviceArray<? extends Integral> indices) {
    sorts.topK(Expr.nodeOf(formula), k, order, values, indices);
  }

  /** {@return the same, in new arrays} It does not block. */
  public <T extends Ordered> TopK<T> topK(ArrayLike<T> formula, long k, Order order) {
    long[] shape = Sorts.shapeOfTop(formula.shape(), k, order);
    return Results.of(
        stream,
        results -> {
          TopK<T> top = new TopK<>(results.like(formula, shape), results.array(I64.TYPE, shape));
          topK(formula, k, order, top.values(), top.indices());
          return top;
        });
  }

  /**
   * {@return the positions at which a condition holds, by which any number of columns can then be
   * filtered} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public Selection filter(Condition condition) {
    return columns.filter(condition);
  }

  /**
   * {@return the distinct keys in ascending order, with their codes and counts} The zeros are one
   * key, and so are all NaNs. It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> Distinct<T> distinct(ArrayLike<T> keys) {
    return columns.distinct(Expr.of(keys));
  }

  /**
   * Overwrites each group's sum, as {@link #aggregateByIndex} does with {@link Aggregate#sum}. It
   * does not block.
   *
   * @throws IllegalArgumentException if the shapes do not fit
   */
  public <T extends Ordered> void sumByIndex(
      ArrayLike<? extends Integral> index, ArrayLike<T> values, DeviceArray<T> out) {
    aggregateByIndex(index, Aggregate.sum(values, out));
  }

  /**
   * Groups rows by an index, and overwrites each aggregate's output, in one pass. A negative index
   * leaves its row out, and one that is too large for an output is an {@link
   * IndexOutOfBoundsException} at the next wait. On a GPU, the last bits of a sum of floats may
   * differ between runs. It does not block.
   *
   * @throws IllegalArgumentException if the index is no vector, or an aggregate's shapes do not fit
   */
  public void aggregateByIndex(ArrayLike<? extends Integral> index, Aggregate... aggregates) {
    try (Call call = Call.begin(stream)) {
      new Evaluation(
              Groups.aggregate(
                  Expr.nodeOf(index),
                  Stream.of(aggregates).map(each -> each.column).toList(),
                  Evaluation.BACKEND.on(call)))
          .run(call);
    }
  }

  // Maps and lookups

  /**
   * Sets {@code out[i] = function(in[i])}. It does not block.
   *
   * @throws IllegalArgumentException if the shapes differ
   */
  public <A extends Ordered, R extends Ordered> void transform(
      DeviceArray<A> in, Function<Expr<A>, Expr<R>> function, DeviceArray<R> out) {
    evaluate(function.apply(alike(in, out)), out);
  }

  /**
   * Sets {@code out[i] = function(a[i], b[i])}. It does not block.
   *
   * @throws IllegalArgumentException if the shapes differ
   */
  public <A extends Ordered, B extends Ordered, R extends Ordered> void transform(
      DeviceArray<A> a,
      DeviceArray<B> b,
      BiFunction<Expr<A>, Expr<B>, Expr<R>> function,
      DeviceArray<R> out) {
    evaluate(function.apply(alike(a, out), alike(b, out)), out);
  }

  /**
   * Sets {@code out[i] = function(a[i], b[i], c[i])}. It does not block.
   *
   * @throws IllegalArgumentException if the shapes differ
   */
  public <A extends Ordered, B extends Ordered, C extends Ordered, R extends Ordered>
      void transform(
          DeviceArray<A> a,
          DeviceArray<B> b,
          DeviceArray<C> c,
          Ternary<A, B, C, R> function,
          DeviceArray<R> out) {
    evaluate(function.apply(alike(a, out), alike(b, out), alike(c, out)), out);
  }

  /**
   * Sets {@code out[i] = function(i)}. It does not block.
   *
   * @throws IllegalArgumentException if the function breaks a rule of {@link Expr}
   */
  public <R extends Ordered> void tabulate(
      Function<Expr<I64>, Expr<R>> function, DeviceArray<R> out) {
    evaluate(function.apply(new Expr<>(Layouts.positions(out.shape(), Axes.ALL))), out);
  }

  /**
   * Sets {@code out[i] = start + i * step}, in the arithmetic of its type. It does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code start} or {@code step}
   */
  public <T extends Ordered> void sequence(Number start, Number step, DeviceArray<T> out) {
    tabulate(i -> i.cast(out.type()).times(step).plus(start), out);
  }

  /**
   * Casts each element as {@link Expr#cast} does. It does not block.
   *
   * @throws IllegalArgumentException if the shapes differ
   */
  public <A extends Ordered, R extends Ordered> void convert(
      DeviceArray<A> in, DeviceArray<R> out) {
    transform(in, a -> a.cast(out.type()), out);
  }

  /**
   * Sets {@code out[i] = operator(in[i], in[i - 1])} and copies the first element. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public <T extends Ordered> void adjacentDifferenceLeft(
      DeviceVector<T> in, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    adjacentDifferenceRight(in.reversed(), operator, out.reversed());
  }

  /**
   * Sets {@code out[i] = operator(in[i], in[i + 1])} and copies the last element. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public <T extends Ordered> void adjacentDifferenceRight(
      DeviceVector<T> in, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    Checks.length("out", out, in.length());
    long pairs = Math.max(0, in.length() - 1);
    long rest = in.length() - pairs;
    evaluate(
        operator
            .apply(Expr.of(in.slice(0, pairs)), Expr.of(in.slice(rest, pairs)))
            .into(out.slice(0, pairs)),
        Expr.of(in.slice(pairs, rest)).into(out.slice(pairs, rest)));
  }

  /**
   * Sets {@code out[i] = source[indices[i]]}, for elements of any type. It checks its input, which
   * waits for the stream; {@link #gatherOrZero} does not.
   *
   * @throws IndexOutOfBoundsException if an index is not in {@code source}
   * @throws IllegalArgumentException if a length is wrong
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Element> void gather(
      DeviceVector<T> source, DeviceVector<? extends Integral> indices, DeviceVector<T> out) {
    lookups.gather(source, indices, out, true);
  }

  /**
   * Gathers, and writes 0 for an index that is not in {@code source}. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong
   */
  public <T extends Element> void gatherOrZero(
      DeviceVector<T> source, DeviceVector<? extends Integral> indices, DeviceVector<T> out) {
    lookups.gather(source, indices, out, false);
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
  public <T extends Element> void scatter(
      DeviceVector<T> in, DeviceVector<? extends Integral> indices, DeviceVector<T> target) {
    lookups.scatter(in, indices, target, true);
  }

  /**
   * Scatters, and skips an index that is not in {@code target}. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Element> void scatterInRange(
      DeviceVector<T> in, DeviceVector<? extends Integral> indices, DeviceVector<T> target) {
    lookups.scatter(in, indices, target, false);
  }

  // Reductions

  /**
   * Folds {@code in}, starting from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}
   */
  public <T extends Ordered> void reduce(
      ArrayLike<T> in, Number initial, BinaryOperator<Expr<T>> operator, DeviceScalar<T> result) {
    evaluate(Expr.of(in).reduceAll(initial, operator), result);
  }

  /**
   * {@return the fold of {@code in}, starting from {@code initial}} It blocks.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> Number reduce(
      ArrayLike<T> in, Number initial, BinaryOperator<Expr<T>> operator) {
    return value(Expr.of(in).reduceAll(initial, operator));
  }

  /** Adds up {@code in}. It does not block. */
  public <T extends Ordered> void sum(ArrayLike<T> in, DeviceScalar<T> result) {
    evaluate(Expr.of(in).sumAll(), result);
  }

  /**
   * Finds the least element, by {@link Math#min}. That of none is the type's greatest value, or ∞.
   * It does not block.
   */
  public <T extends Ordered> void min(ArrayLike<T> in, DeviceScalar<T> result) {
    evaluate(Expr.of(in).minAll(), result);
  }

  /**
   * {@return what {@link #min(ArrayLike, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalArgumentException if there are no elements
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> Number min(ArrayLike<T> in) {
    return value(some("min", in).minAll());
  }

  /**
   * Finds the greatest element, by {@link Math#max}. That of none is the type's least value, or −∞.
   * It does not block.
   */
  public <T extends Ordered> void max(ArrayLike<T> in, DeviceScalar<T> result) {
    evaluate(Expr.of(in).maxAll(), result);
  }

  /**
   * {@return what {@link #max(ArrayLike, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalArgumentException if there are no elements
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> Number max(ArrayLike<T> in) {
    return value(some("max", in).maxAll());
  }

  /**
   * Finds the first index of the minimum, so of the first NaN if there is one; or -1 if empty. It
   * does not block.
   */
  public void argmin(ArrayLike<? extends Ordered> in, DeviceScalar<I64> index) {
    evaluate(Expr.of(in).argminAll(), index);
  }

  /**
   * {@return what {@link #argmin(ArrayLike, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public long argmin(ArrayLike<? extends Ordered> in) {
    return value(Expr.of(in).argminAll()).longValue();
  }

  /**
   * Finds the first index of the maximum, so of the first NaN if there is one; or -1 if empty. It
   * does not block.
   */
  public void argmax(ArrayLike<? extends Ordered> in, DeviceScalar<I64> index) {
    evaluate(Expr.of(in).argmaxAll(), index);
  }

  /**
   * {@return what {@link #argmax(ArrayLike, DeviceScalar)} finds} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public long argmax(ArrayLike<? extends Ordered> in) {
    return value(Expr.of(in).argmaxAll()).longValue();
  }

  /**
   * Folds {@code function(in[i])} in one pass, without storing it. It does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}
   */
  public <A extends Ordered, R extends Ordered> void transformReduce(
      DeviceArray<A> in,
      Function<Expr<A>, Expr<R>> function,
      Number initial,
      BinaryOperator<Expr<R>> operator,
      DeviceScalar<R> result) {
    evaluate(function.apply(Expr.of(in)).spreadTo(in).reduceAll(initial, operator), result);
  }

  /**
   * {@return the fold of {@code function(in[i])}, whose results are of {@code type}} It blocks.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code initial}
   * @throws IllegalStateException if the stream is capturing
   */
  public <A extends Ordered, R extends Ordered> Number transformReduce(
      DeviceArray<A> in,
      ElementType<R> type,
      Function<Expr<A>, Expr<R>> function,
      Number initial,
      BinaryOperator<Expr<R>> operator) {
    return value(function.apply(Expr.of(in)).cast(type).spreadTo(in).reduceAll(initial, operator));
  }

  /**
   * Folds {@code function(a[i], b[i])} in one pass, without storing it. It does not block.
   *
   * @throws IllegalArgumentException if the shapes differ, or an integer type cannot hold {@code
   *     initial}
   */
  public <A extends Ordered, B extends Ordered, R extends Ordered> void transformReduce(
      DeviceArray<A> a,
      DeviceArray<B> b,
      BiFunction<Expr<A>, Expr<B>, Expr<R>> function,
      Number initial,
      BinaryOperator<Expr<R>> operator,
      DeviceScalar<R> result) {
    evaluate(
        function.apply(Expr.of(a), alike(b, a)).spreadTo(a).reduceAll(initial, operator), result);
  }

  /**
   * Folds the values of each run of equal, adjacent keys, and counts the runs. The outputs must be
   * as long as the inputs, and are left alone past the count. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <K extends Ordered, T extends Ordered> void reduceByKey(
      DeviceVector<K> keys,
      DeviceVector<T> values,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<K> keysOut,
      DeviceVector<T> valuesOut,
      DeviceScalar<I64> count) {
    reductions.byKey(
        keys,
        Objects.requireNonNull(values, "values"),
        Lambdas.operator(values, operator),
        keysOut,
        valuesOut,
        count);
  }

  /**
   * Folds the values of each run of equal, adjacent keys. {@return the number of runs} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered, T extends Ordered> long reduceByKey(
      DeviceVector<K> keys,
      DeviceVector<T> values,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<K> keysOut,
      DeviceVector<T> valuesOut) {
    return counted(
        "reduceByKey", count -> reduceByKey(keys, values, operator, keysOut, valuesOut, count));
  }

  /**
   * Writes the key and the length of each run of equal, adjacent keys, and counts the runs. The
   * outputs must be as long as the input, and are left alone past the count. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <K extends Ordered> void runLengthEncode(
      DeviceVector<K> keys,
      DeviceVector<K> keysOut,
      DeviceVector<? extends Integral> lengths,
      DeviceScalar<I64> count) {
    Checks.canHold("lengths", lengths, keys.length());
    reductions.byKey(
        keys, null, Program.operator(lengths.type().kind(), Op.ADD), keysOut, lengths, count);
  }

  /**
   * Writes the key and the length of each run of equal, adjacent keys. {@return the number of runs}
   * It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered> long runLengthEncode(
      DeviceVector<K> keys, DeviceVector<K> keysOut, DeviceVector<? extends Integral> lengths) {
    return counted("runLengthEncode", count -> runLengthEncode(keys, keysOut, lengths, count));
  }

  /**
   * Folds each segment, starting from {@code initial}, into one element of {@code out}. It does not
   * block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Ordered> void segmentedReduce(
      DeviceVector<T> in,
      Segments segments,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    reductions.bySegment(in, segments, initial, Lambdas.operator(in, operator), out);
  }

  // Scans

  /**
   * Writes running sums that include each element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveSum(DeviceVector<T> in, DeviceVector<T> out) {
    scans.whole(in, Start.FIRST, Scans.sum(in), out);
  }

  /**
   * Writes running sums that start at 0. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void exclusiveSum(DeviceVector<T> in, DeviceVector<T> out) {
    scans.whole(in, Start.of(0, true), Scans.sum(in), out);
  }

  /**
   * Scans inclusively, from the first element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveScan(
      DeviceVector<T> in, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    scans.whole(in, Start.FIRST, Lambdas.operator(in, operator), out);
  }

  /**
   * Scans inclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveScan(
      DeviceVector<T> in, Number initial, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    scans.whole(in, Start.of(initial, false), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans inclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveScan(
      DeviceVector<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.whole(in, Start.of(initial, false), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans exclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void exclusiveScan(
      DeviceVector<T> in, Number initial, BinaryOperator<Expr<T>> operator, DeviceVector<T> out) {
    scans.whole(in, Start.of(initial, true), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans exclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void exclusiveScan(
      DeviceVector<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.whole(in, Start.of(initial, true), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each run inclusively, from its first element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveScanByKey(
      DeviceVector<? extends Ordered> keys,
      DeviceVector<T> in,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.byKey(keys, in, Start.FIRST, Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each run inclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveScanByKey(
      DeviceVector<? extends Ordered> keys,
      DeviceVector<T> in,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.byKey(keys, in, Start.of(initial, false), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each run inclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void inclusiveScanByKey(
      DeviceVector<? extends Ordered> keys,
      DeviceVector<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.byKey(keys, in, Start.of(initial, false), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each run exclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void exclusiveScanByKey(
      DeviceVector<? extends Ordered> keys,
      DeviceVector<T> in,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.byKey(keys, in, Start.of(initial, true), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each run exclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void exclusiveScanByKey(
      DeviceVector<? extends Ordered> keys,
      DeviceVector<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.byKey(keys, in, Start.of(initial, true), Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each segment inclusively, from its first element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void segmentedInclusiveScan(
      DeviceVector<T> in,
      Segments segments,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.bySegment(in, segments, Start.FIRST, Lambdas.operator(in, operator), out);
  }

  /**
   * Scans each segment exclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <T extends Ordered> void segmentedExclusiveScan(
      DeviceVector<T> in,
      Segments segments,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceVector<T> out) {
    scans.bySegment(in, segments, Start.of(initial, true), Lambdas.operator(in, operator), out);
  }

  // Sorts and merges

  /** Sorts in place, least first. It does not block. */
  public <K extends Ordered> void sort(DeviceVector<K> keys) {
    sort(keys, Order.ASCENDING, keys);
  }

  /**
   * Sorts in place. It does not block.
   *
   * @throws IllegalArgumentException if the keys lack the bits that {@code order} names
   */
  public <K extends Ordered> void sort(DeviceVector<K> keys, Order order) {
    sort(keys, order, keys);
  }

  /**
   * Sorts into {@code out}, in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <K extends Ordered> void sort(DeviceVector<K> keys, Order order, DeviceVector<K> out) {
    sorts.byOrder(Keyed.of(keys), order, Keyed.of(out));
  }

  /**
   * Sorts keys in place, and moves each value with its key. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <K extends Ordered, V extends Element> void sortPairs(
      DeviceVector<K> keys, DeviceVector<V> values, Order order) {
    sortPairs(keys, values, order, keys, values);
  }

  /**
   * Sorts keys and their values into the outputs, each in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  public <K extends Ordered, V extends Element> void sortPairs(
      DeviceVector<K> keys,
      DeviceVector<V> values,
      Order order,
      DeviceVector<K> keysOut,
      DeviceVector<V> valuesOut) {
    sorts.byOrder(Keyed.of(keys, values), order, Keyed.of(keysOut, valuesOut));
  }

  /**
   * Writes the indices of the keys in their sorted order, and leaves the keys alone. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ, they overlap, or the indices' type is
   *     too narrow
   */
  public void argsort(
      DeviceVector<? extends Ordered> keys, Order order, DeviceVector<? extends Integral> indices) {
    sorts.argsort(keys, order, indices);
  }

  /**
   * Sorts each segment in place. It does not block.
   *
   * @throws IllegalArgumentException if the segments do not cover the keys exactly
   */
  public void segmentedSort(DeviceVector<? extends Ordered> keys, Segments segments, Order order) {
    sorts.bySegment(Keyed.of(keys), segments, order);
  }

  /**
   * Sorts each segment in place, and moves each value with its key. Its scratch memory is one copy
   * of the keys and values, and under 2% more. It does not block.
   *
   * @throws IllegalArgumentException if the segments do not cover each vector exactly, or those
   *     overlap
   */
  public void segmentedSortPairs(
      DeviceVector<? extends Ordered> keys,
      DeviceVector<?> values,
      Segments segments,
      Order order) {
    sorts.bySegment(Keyed.of(keys, values), segments, order);
  }

  /**
   * Sorts in place by a comparator. It does not block.
   *
   * @throws IllegalArgumentException if the comparator breaks a rule of {@link Expr}
   */
  public <K extends Ordered> void mergeSort(
      DeviceVector<K> keys, BiFunction<Expr<K>, Expr<K>, Condition> comesBefore) {
    sorts.byComparator(Keyed.of(keys), Lambdas.comparator(keys, comesBefore));
  }

  /**
   * Sorts keys in place by a comparator, and moves each value with its key. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or they overlap
   */
  public <K extends Ordered> void mergeSortPairs(
      DeviceVector<K> keys,
      DeviceVector<?> values,
      BiFunction<Expr<K>, Expr<K>, Condition> comesBefore) {
    sorts.byComparator(Keyed.of(keys, values), Lambdas.comparator(keys, comesBefore));
  }

  /**
   * Merges two ascending vectors. Among equal keys, those of {@code a} come first. Like every
   * merge, it checks its input. It blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered> void merge(DeviceVector<K> a, DeviceVector<K> b, DeviceVector<K> out) {
    sorts.merge(Keyed.of(a), Keyed.of(b), Program.ascending(a.type().kind()), Keyed.of(out));
  }

  /**
   * Merges two vectors that are sorted by a comparator, and checks that they are. It blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered> void merge(
      DeviceVector<K> a,
      DeviceVector<K> b,
      BiFunction<Expr<K>, Expr<K>, Condition> comesBefore,
      DeviceVector<K> out) {
    sorts.merge(Keyed.of(a), Keyed.of(b), Lambdas.comparator(a, comesBefore), Keyed.of(out));
  }

  /**
   * Merges ascending keys, checks that they are, and moves each value with its key. It blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered, V extends Element> void mergePairs(
      DeviceVector<K> a,
      DeviceVector<V> aValues,
      DeviceVector<K> b,
      DeviceVector<V> bValues,
      DeviceVector<K> out,
      DeviceVector<V> valuesOut) {
    sorts.merge(
        Keyed.of(a, aValues),
        Keyed.of(b, bValues),
        Program.ascending(a.type().kind()),
        Keyed.of(out, valuesOut));
  }

  /**
   * Merges keys sorted by a comparator, checks that they are, and moves each value with its key. It
   * blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered, V extends Element> void mergePairs(
      DeviceVector<K> a,
      DeviceVector<V> aValues,
      DeviceVector<K> b,
      DeviceVector<V> bValues,
      BiFunction<Expr<K>, Expr<K>, Condition> comesBefore,
      DeviceVector<K> out,
      DeviceVector<V> valuesOut) {
    sorts.merge(
        Keyed.of(a, aValues),
        Keyed.of(b, bValues),
        Lambdas.comparator(a, comesBefore),
        Keyed.of(out, valuesOut));
  }

  // Selections

  /**
   * Copies the elements that meet {@code predicate}, and counts them. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Ordered> void select(
      DeviceVector<T> in,
      Function<Expr<T>, Condition> predicate,
      DeviceVector<T> out,
      DeviceScalar<I64> count) {
    selections.select(in, predicate, out, count);
  }

  /**
   * Copies the elements that meet {@code predicate}. {@return their number} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> long select(
      DeviceVector<T> in, Function<Expr<T>, Condition> predicate, DeviceVector<T> out) {
    return counted("select", count -> select(in, predicate, out, count));
  }

  /**
   * Copies the elements whose flag is not 0, and counts them. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Element> void select(
      DeviceVector<T> in,
      DeviceVector<? extends Integral> flags,
      DeviceVector<T> out,
      DeviceScalar<I64> count) {
    selections.byFlags(in, flags, out, count, false);
  }

  /**
   * Copies the elements whose flag is not 0. {@return their number} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Element> long select(
      DeviceVector<T> in, DeviceVector<? extends Integral> flags, DeviceVector<T> out) {
    return counted("select", count -> select(in, flags, out, count));
  }

  /**
   * Copies the first of each run of equal, adjacent elements, and counts them. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Ordered> void unique(
      DeviceVector<T> in, DeviceVector<T> out, DeviceScalar<I64> count) {
    selections.unique(in, out, count);
  }

  /**
   * Copies the first of each run of equal, adjacent elements. {@return their number} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> long unique(DeviceVector<T> in, DeviceVector<T> out) {
    return counted("unique", count -> unique(in, out, count));
  }

  /**
   * Copies the first key and value of each run of equal, adjacent keys, and counts them. It does
   * not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <K extends Ordered, V extends Element> void uniqueByKey(
      DeviceVector<K> keys,
      DeviceVector<V> values,
      DeviceVector<K> keysOut,
      DeviceVector<V> valuesOut,
      DeviceScalar<I64> count) {
    selections.uniqueByKey(keys, values, keysOut, valuesOut, count);
  }

  /**
   * Copies the first key and value of each run of equal, adjacent keys. {@return their number} It
   * blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <K extends Ordered, V extends Element> long uniqueByKey(
      DeviceVector<K> keys,
      DeviceVector<V> values,
      DeviceVector<K> keysOut,
      DeviceVector<V> valuesOut) {
    return counted("uniqueByKey", count -> uniqueByKey(keys, values, keysOut, valuesOut, count));
  }

  /**
   * Copies the elements that meet {@code predicate}, and counts them; then copies the others. It
   * does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Ordered> void partition(
      DeviceVector<T> in,
      Function<Expr<T>, Condition> predicate,
      DeviceVector<T> out,
      DeviceScalar<I64> count) {
    selections.partition(in, predicate.apply(Expr.of(in)).node, out, count);
  }

  /**
   * Copies the elements that meet {@code predicate}, then the others. {@return how many meet it} It
   * blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> long partition(
      DeviceVector<T> in, Function<Expr<T>, Condition> predicate, DeviceVector<T> out) {
    return counted("partition", count -> partition(in, predicate, out, count));
  }

  /**
   * Copies the elements whose flag is not 0, and counts them; then copies the others. It does not
   * block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Element> void partition(
      DeviceVector<T> in,
      DeviceVector<? extends Integral> flags,
      DeviceVector<T> out,
      DeviceScalar<I64> count) {
    selections.byFlags(in, flags, out, count, true);
  }

  /**
   * Copies the elements whose flag is not 0, then the others. {@return how many are flagged} It
   * blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Element> long partition(
      DeviceVector<T> in, DeviceVector<? extends Integral> flags, DeviceVector<T> out) {
    return counted("partition", count -> partition(in, flags, out, count));
  }

  /**
   * Copies the elements that meet {@code first}, then the rest that meet {@code second}, then the
   * others, and counts the first two parts. It does not block.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   */
  public <T extends Ordered> void partitionThreeWay(
      DeviceVector<T> in,
      Function<Expr<T>, Condition> first,
      Function<Expr<T>, Condition> second,
      DeviceVector<T> out,
      DeviceScalar<I64> firstCount,
      DeviceScalar<I64> secondCount) {
    selections.threeWay(
        in,
        first.apply(Expr.of(in)).node,
        second.apply(Expr.of(in)).node,
        out,
        firstCount,
        secondCount);
  }

  /**
   * Partitions in three. {@return the lengths of the first two parts} It blocks.
   *
   * @throws IllegalArgumentException if a length is wrong, or an output overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Ordered> PartSizes partitionThreeWay(
      DeviceVector<T> in,
      Function<Expr<T>, Condition> first,
      Function<Expr<T>, Condition> second,
      DeviceVector<T> out) {
    long[] sizes =
        counted(
            "partitionThreeWay",
            2,
            counts ->
                partitionThreeWay(in, first, second, out, counts.element(0), counts.element(1)));
    return new PartSizes(sizes[0], sizes[1]);
  }

  // Searches and histograms

  /**
   * Writes, for each query, the number of elements of {@code sorted} that are less. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ, the output's type is too narrow, or it
   *     overlaps an input and is not {@code queries} itself
   */
  public <T extends Ordered> void lowerBound(
      DeviceVector<T> sorted, DeviceVector<T> queries, DeviceVector<? extends Integral> out) {
    searches.search(sorted, queries, Search.LOWER_BOUND, out);
  }

  /**
   * Writes, for each query, the number of elements of {@code sorted} that are less or equal. It
   * does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, the output's type is too narrow, or it
   *     overlaps an input and is not {@code queries} itself
   */
  public <T extends Ordered> void upperBound(
      DeviceVector<T> sorted, DeviceVector<T> queries, DeviceVector<? extends Integral> out) {
    searches.search(sorted, queries, Search.UPPER_BOUND, out);
  }

  /**
   * Writes, for each query, 1 if it is in {@code sorted}, and otherwise 0. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, the output's type is too narrow, or it
   *     overlaps an input and is not {@code queries} itself
   */
  public <T extends Ordered> void binarySearch(
      DeviceVector<T> sorted, DeviceVector<T> queries, DeviceVector<? extends Integral> found) {
    searches.search(sorted, queries, Search.CONTAINS, found);
  }

  /**
   * Counts samples in bins of equal width. The samples are compared as doubles. It does not block.
   *
   * @throws IllegalArgumentException if the range is empty or infinite, the counts are none, too
   *     many or overlap the samples
   */
  public void histogramEven(
      DeviceVector<? extends Ordered> samples,
      double lower,
      double upper,
      DeviceVector<I64> counts) {
    histogramEven(samples, 1, lower, upper, counts);
  }

  /**
   * Counts each channel's samples in bins of equal width. The samples are compared as doubles. It
   * does not block.
   *
   * @throws IllegalArgumentException if the range is empty or infinite, the counts are none, too
   *     many or overlap the samples, or the channels do not divide them
   */
  public void histogramEven(
      DeviceVector<? extends Ordered> samples,
      int channels,
      double lower,
      double upper,
      DeviceVector<I64> counts) {
    searches.histogramEven(samples, channels, lower, upper, counts);
  }

  /**
   * {@return the counts of all samples, in bins of equal width from the least to the greatest} The
   * last bin holds its upper edge too, as in NumPy. The samples are compared as doubles, and one
   * that is not finite is an {@link IllegalArgumentException} at the next wait. It does not block.
   *
   * @throws IllegalArgumentException if there are no bins
   */
  public Histogram histogram(ArrayLike<? extends Ordered> samples, int bins) {
    return columns.histogram(Expr.of(samples).cast(F64.TYPE).reshape(-1), bins);
  }

  /**
   * Counts samples in the bins between {@code edges}, of which there is one more than counts. It
   * blocks to check them; in a graph, the next wait does.
   *
   * @throws IllegalArgumentException if a length is wrong, the edges do not ascend, or the counts
   *     overlap an input
   */
  public <T extends Ordered> void histogram(
      DeviceVector<T> samples, DeviceVector<T> edges, DeviceVector<I64> counts) {
    histogram(samples, 1, edges, counts);
  }

  /**
   * Counts each channel's samples in the bins between {@code edges}. It blocks to check them; in a
   * graph, the next wait does.
   *
   * @throws IllegalArgumentException if a length is wrong, the edges do not ascend, or the counts
   *     overlap an input
   */
  public <T extends Ordered> void histogram(
      DeviceVector<T> samples, int channels, DeviceVector<T> edges, DeviceVector<I64> counts) {
    searches.histogram(samples, channels, edges, counts);
  }

  /**
   * {@return the segments between {@code offsets}} Segment k runs from {@code offsets[k]} to before
   * {@code offsets[k + 1]}, as a row of a CSR matrix does, and may be empty. It blocks, to check
   * them.
   *
   * @throws IllegalArgumentException unless the offsets start at 0 and never fall
   * @throws IllegalStateException if the stream is capturing
   */
  public Segments segments(DeviceVector<? extends Integral> offsets) {
    try (Call call = Call.begin(stream)) {
      return Segments.of(call, offsets);
    }
  }

  /**
   * Runs {@code calls}, so that they compile now and not under load. On AMD it also waits for
   * rocPRIM's form of each primitive that they call on this stream, if hipcc is installed. It
   * blocks, as do other threads' calls on this stream meanwhile.
   *
   * @throws dev.culebra.CompilationException if the compiler fails
   */
  public void warmUp(Runnable calls) {
    try (Call call = Call.begin(stream)) {
      PrimitiveFamily.on(call).warmUp(() -> call.enclose(calls));
    }
  }

  /** {@return a map's input, which is a scalar or has the other's shape} */
  private static <T extends Ordered> Expr<T> alike(DeviceArray<T> in, DeviceArray<?> other) {
    if (!(in instanceof DeviceScalar<?>)
        && !Shapes.sameSqueezed(Region.of(in).shape(), Region.of(other).shape())) {
      throw new IllegalArgumentException("the shapes of " + in + " and " + other + " differ");
    }
    return Expr.of(in);
  }

  private static <T extends Ordered> Expr<T> some(String operation, ArrayLike<T> in) {
    if (Expr.nodeOf(in).count() == 0) {
      throw new IllegalArgumentException(
          "there is no " + operation + " of no elements; reduce takes an initial value");
    }
    return Expr.of(in);
  }

  private long counted(String operation, Consumer<DeviceScalar<I64>> work) {
    return counted(operation, 1, counts -> work.accept(counts.element(0)))[0];
  }

  /** {@return the counts that some work leaves, once it has run} */
  private long[] counted(String operation, int length, Consumer<DeviceBuffer<I64>> work) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture(operation + " to the host");
      DeviceBuffer<I64> counts = call.temporary(I64.TYPE, length);
      work.accept(counts);
      return stream.download(counts);
    }
  }
}
