package dev.culebra.internal.primitives.spi;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/**
 * The algorithms that a device supplies, for the length of one call. Operands have been checked and
 * are not empty, and programs have been given their error record. Counts are single I64 elements.
 * Keys are equal when {@link Double#compare} says so.
 */
public abstract class PrimitiveBackend {
  protected final Call call;

  protected PrimitiveBackend(Call call) {
    this.call = call;
  }

  /** What {@link #search} writes. */
  public enum Search {
    LOWER_BOUND,
    UPPER_BOUND,
    CONTAINS
  }

  /** {@return uninitialised memory that lasts until the call ends} */
  public final Strided scratch(ElementKind kind, long length) {
    return Strided.scratch(call, kind, length, 1);
  }

  /** {@return scratch memory of the same type and length, or none for none} */
  public final Strided scratchLike(Strided span) {
    return span.isPresent() ? scratch(span.kind(), span.length()) : Strided.NONE;
  }

  public final Pairs scratchLike(Pairs pairs) {
    return new Pairs(scratchLike(pairs.keys), scratchLike(pairs.values));
  }

  /** Runs {@code calls}, and waits for whatever faster code they could use to be ready. */
  public void warmUp(Runnable calls) {
    calls.run();
  }

  /**
   * Scans, in place or not. An operator on I64 may be given narrower integers, and then reports a
   * total that those cannot hold.
   */
  public abstract void scan(Strided in, Program operator, Seed seed, Strided out);

  /** Scans each run of equal keys. An exclusive scan is not in place. */
  public abstract void scanByKey(
      Strided keys, Strided in, Program operator, Seed seed, Strided out);

  /** Folds each run of equal keys. The stride of {@code in} may be 0. */
  public abstract void reduceByKey(
      Strided keys, Strided in, Program operator, Strided keysOut, Strided out, Strided count);

  /** Folds each segment. Here {@code in} may be empty. */
  public abstract void segmentedReduce(
      Strided in, Offsets offsets, Program operator, long initial, Strided out);

  /**
   * Sorts integer keys and any values stably by a range of bits, in which a sign bit counts as
   * inverted. Either both are sorted in place or neither is.
   */
  public abstract void radixSort(Pairs in, Pairs out, boolean descending, int beginBit, int endBit);

  /** Sorts stably and in place, as a whole or by segments. Any comparator gives a permutation. */
  public abstract void mergeSort(Pairs data, Program less, @Nullable Offsets segments);

  /** Merges sorted keys and any values. Among equal keys, those of the first input come first. */
  public abstract void merge(Pairs first, Pairs second, Program less, Pairs out);

  /**
   * Copies the elements whose flag is {@code wanted}, or is not 0 if that is -1, and counts them.
   *
   * @param start the index in {@code out} at which to begin, or none for 0
   */
  public abstract void select(
      Strided in, Strided flags, int wanted, Strided start, Strided out, Strided count);

  /** Copies the elements that pass a test, and counts them. */
  public void selectIf(Strided in, Program test, Strided out, Strided count) {
    Node passes =
        Layouts.broadcast(test.apply(Layouts.view(Region.of(in))), new long[] {in.length()});
    select(
        in.asBits(),
        Evaluation.storeInScratch(call, passes).flat(),
        -1,
        Strided.NONE,
        out.asBits(),
        count);
  }

  /**
   * Searches for each query, in place or not, cast to the type of {@code sorted}, which here may be
   * empty.
   */
  public abstract void search(Strided sorted, Strided queries, Search search, Strided out);

  /** Copies to the given indices, at any stride, skipping those out of range. */
  public abstract void scatter(Strided in, Strided indices, Strided target);

  /** Adds samples, at any stride, to I64 counts that hold each channel's bins in turn. */
  public abstract void histogram(Strided samples, int channels, Bins bins, Strided counts);

  /** Keys and, unless they are {@link Strided#NONE}, their values. */
  public record Pairs(Strided keys, Strided values) {
    public Pairs slice(long first, long count) {
      return new Pairs(
          keys.slice(first, count), values.isPresent() ? values.slice(first, count) : values);
    }
  }

  /** The checked I64 bounds of some segments, and the length of the longest. */
  public record Offsets(Strided bounds, long longest) {
    public long count() {
      return bounds.length() - 1;
    }
  }

  /**
   * Half-open bins between {@code edges}. Without those, edge k is {@code lower + (upper - lower) *
   * k / count} in double precision, and the last is {@code upper}.
   */
  public record Bins(int count, Strided edges, double lower, double upper) {}
}
