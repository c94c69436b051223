package dev.culebra.internal.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.Call;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.primitives.gpu.GpuPrimitives;
import dev.culebra.internal.primitives.host.HostPrimitives;

/**
 * The algorithms that a device supplies, for the length of one call. Operands have been checked and
 * are not empty. Counts are single I64 elements. Keys are equal when {@link Double#compare} says
 * so.
 */
public abstract class PrimitiveBackend {
  protected final Call call;

  protected PrimitiveBackend(Call call) {
    this.call = call;
  }

  /** {@return the back end of the call's device} */
  public static PrimitiveBackend of(Call call) {
    return call.backend() instanceof GpuStream gpu
        ? new GpuPrimitives(call, gpu)
        : new HostPrimitives(call, (HostStream) call.backend());
  }

  /** What {@link #search} writes. */
  public enum Search {
    LOWER_BOUND,
    UPPER_BOUND,
    CONTAINS
  }

  /** {@return uninitialised memory that lasts until the call ends} */
  public final Span scratch(ElementKind kind, long length) {
    return new Span(kind, call.scratch(Math.max(1, length) * kind.byteSize()).address(), length, 1);
  }

  /** {@return scratch memory of the same type and length, or none for none} */
  public final Span scratchLike(Span span) {
    return span.isPresent() ? scratch(span.kind(), span.length()) : Span.NONE;
  }

  /** Applies {@code function} to elements at any stride. An input may be the output. */
  public abstract void transform(Program function, Span out, Span... inputs);

  /** Folds the first {@code length} results of {@code function}, whose inputs have any stride. */
  public abstract void reduce(
      Program function, long length, Program operator, long initial, Span out, Span... inputs);

  /** {@return one element: the first index of the least or greatest value, where NaN beats all} */
  public abstract Span argExtreme(Span in, boolean greatest);

  /** Scans, in place or not. */
  public abstract void scan(Span in, Program operator, Seed seed, Span out);

  /** Scans each run of equal keys. An exclusive scan is not in place. */
  public abstract void scanByKey(Span keys, Span in, Program operator, Seed seed, Span out);

  /** Folds each run of equal keys. The stride of {@code in} may be 0. */
  public abstract void reduceByKey(
      Span keys, Span in, Program operator, Span keysOut, Span out, Span count);

  /** Folds each segment between I64 {@code offsets}. Here {@code in} may be empty. */
  public abstract void segmentedReduce(
      Span in, Span offsets, Program operator, long initial, Span out);

  /**
   * Sorts integer keys and any values stably by a range of bits, in which a sign bit counts as
   * inverted. Either both are sorted in place or neither is.
   */
  public abstract void radixSort(
      Span keys,
      Span values,
      Span keysOut,
      Span valuesOut,
      boolean descending,
      int beginBit,
      int endBit);

  /** Sorts keys and any values stably, in place. */
  public abstract void mergeSort(Span keys, Span values, Program less);

  /** Merges sorted keys and any values. Among equal keys, those of the first input come first. */
  public abstract void merge(Pairs first, Pairs second, Program less, Pairs out);

  /**
   * Copies the elements whose flag is {@code wanted}, or is not 0 if that is -1, and counts them.
   *
   * @param start the index in {@code out} at which to begin, or none for 0
   */
  public abstract void select(Span in, Span flags, int wanted, Span start, Span out, Span count);

  /**
   * Searches for each query, in place or not, cast to the type of {@code sorted}, which here may be
   * empty.
   */
  public abstract void search(Span sorted, Span queries, Search search, Span out);

  /** Copies from the given indices, at any stride, and writes 0 for one out of range. */
  public abstract void gather(Span source, Span indices, Span out);

  /** Copies to the given indices, at any stride, skipping those out of range. */
  public abstract void scatter(Span in, Span indices, Span target);

  /** Adds samples, at any stride, to I64 counts that hold each channel's bins in turn. */
  public abstract void histogram(Span samples, int channels, Bins bins, Span counts);

  /** Keys and, unless they are {@link Span#NONE}, their values. */
  public record Pairs(Span keys, Span values) {}

  /**
   * Half-open bins between {@code edges}. Without those, edge k is {@code lower + (upper - lower) *
   * k / count} in double precision, and the last is {@code upper}.
   */
  public record Bins(int count, Span edges, double lower, double upper) {}
}
