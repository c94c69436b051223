package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.ffi.primitives.culebra_call;
import dev.culebra.internal.Call;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.primitives.PrimitiveBackend;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Seed;
import dev.culebra.internal.primitives.Span;
import org.jspecify.annotations.Nullable;

/** The primitives on either vendor's GPU. */
public final class GpuPrimitives extends PrimitiveBackend {
  private final GpuStream stream;
  private final OwnKernels kernels;

  public GpuPrimitives(Call call, GpuStream stream) {
    super(call);
    this.stream = stream;
    this.kernels = new OwnKernels(this, stream);
  }

  @Override
  public void transform(Program function, Span out, Span... inputs) {
    if (function.code().isIdentity() && out.stride() == 1 && inputs[0].stride() == 1) {
      if (inputs[0].address() != out.address()) {
        stream.copyBytes(inputs[0].address(), out.address(), out.length() * out.byteStride());
      }
    } else {
      kernels.transform(function, out, inputs);
    }
  }

  @Override
  public void reduce(
      Program function, long length, Program operator, long initial, Span out, Span... inputs) {
    if (function.code().isIdentity() && inputs[0].stride() == 1 && operator.code().isBuiltIn()) {
      shim(length)
          .values(inputs[0], out)
          .seed(new Seed(true, 0, initial, false))
          .run(Unit.fold("reduce", operator));
    } else {
      kernels.fold(function, length, operator, initial, out, inputs);
    }
  }

  @Override
  public Span argExtreme(Span in, boolean greatest) {
    Span candidate = scratch(ElementKind.I64, 2);
    ShimCall shim = shim(in.length()).keys(in, Span.NONE).values(Span.NONE, candidate);
    culebra_call.greatest(shim.arguments, greatest ? 1 : 0);
    shim.run(Unit.argExtreme(in.kind()));
    return candidate.slice(0, 1);
  }

  @Override
  public void scan(Span in, Program operator, Seed seed, Span out) {
    shim(in.length())
        .values(in, out)
        .seed(seed)
        .constants(operator)
        .run(Unit.fold("scan", operator));
  }

  @Override
  public void scanByKey(Span keys, Span in, Program operator, Seed seed, Span out) {
    Program shared = Unit.shared(operator);
    shim(in.length())
        .keys(keys, Span.NONE)
        .values(in, out)
        .seed(seed)
        .constants(shared)
        .run(Unit.foldByKey("scan_by_key", keys.kind(), shared));
  }

  @Override
  public void reduceByKey(
      Span keys, Span in, Program operator, Span keysOut, Span out, Span count) {
    Program shared = Unit.shared(operator);
    shim(in.length())
        .keys(keys, keysOut)
        .values(in, out)
        .countOut(count)
        .constants(shared)
        .run(Unit.foldByKey("reduce_by_key", keys.kind(), shared));
  }

  @Override
  public void segmentedReduce(Span in, Span offsets, Program operator, long initial, Span out) {
    Program shared = Unit.shared(operator);
    shim(in.length())
        .values(in, out)
        .second(out.length(), offsets, Span.NONE)
        .seed(new Seed(true, 0, initial, false))
        .constants(shared)
        .run(Unit.segmentedReduce(shared));
  }

  @Override
  public void radixSort(
      Span keys,
      Span values,
      Span keysOut,
      Span valuesOut,
      boolean descending,
      int beginBit,
      int endBit) {
    ShimCall shim = shim(keys.length()).keys(keys, keysOut).values(values, valuesOut);
    if (keys.address() == keysOut.address()) {
      shim.second(0, scratchLike(keys), scratchLike(values));
    }
    culebra_call.begin_bit(shim.arguments, beginBit);
    culebra_call.end_bit(shim.arguments, endBit);
    shim.run(
        Unit.radixSort(keys.kind(), kindOf(values), descending, keys.length() > Integer.MAX_VALUE));
  }

  @Override
  public void mergeSort(Span keys, Span values, Program less) {
    shim(keys.length())
        .keys(keys, keys)
        .values(values, values)
        .constants(less)
        .run(Unit.comparing("merge_sort", kindOf(values), less));
  }

  @Override
  public void merge(Pairs first, Pairs second, Program less, Pairs out) {
    shim(first.keys().length())
        .keys(first.keys(), out.keys())
        .values(first.values(), out.values())
        .second(second.keys().length(), second.keys(), second.values())
        .constants(less)
        .run(Unit.comparing("merge", kindOf(out.values()), less));
  }

  @Override
  public void select(Span in, Span flags, int wanted, Span start, Span out, Span count) {
    ShimCall shim = shim(in.length()).keys(flags, Span.NONE).values(in, out).countOut(count);
    culebra_call.wanted_flag(shim.arguments, wanted);
    shim.seed(new Seed(true, start.address(), 0, false)).run(Unit.select(in.kind()));
  }

  @Override
  public void search(Span sorted, Span queries, Search search, Span out) {
    kernels.search(sorted, queries, search, out);
  }

  @Override
  public void gather(Span source, Span indices, Span out) {
    kernels.move("gather", source, indices, out);
  }

  @Override
  public void scatter(Span in, Span indices, Span target) {
    kernels.move("scatter", target, indices, in);
  }

  @Override
  public void histogram(Span samples, int channels, Bins bins, Span counts) {
    kernels.histogram(samples, channels, bins, counts);
  }

  private ShimCall shim(long count) {
    return new ShimCall(call, stream, count);
  }

  private static @Nullable ElementKind kindOf(Span values) {
    return values.isPresent() ? values.kind() : null;
  }
}
