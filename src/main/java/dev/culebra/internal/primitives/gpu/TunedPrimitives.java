package dev.culebra.internal.primitives.gpu;

import dev.culebra.ffi.primitives.culebra_call;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Strided;

/**
 * The primitives through CUB or rocPRIM where that code is ready, and otherwise in their portable
 * form. Both give the same bits: folds of floats, whose order would differ, are always portable. So
 * is whatever a user's comparator orders, since the vendors' merges trust it with their addresses.
 */
public final class TunedPrimitives extends PortablePrimitives {
  public TunedPrimitives(Call call, GpuStream stream) {
    super(call, stream);
  }

  @Override
  public void warmUp(Runnable calls) {
    ShimCall.waitingForCompiler(on.stream(), calls);
  }

  private ShimCall shim(long count) {
    return new ShimCall(call, on.stream(), count);
  }

  @Override
  public void scan(Strided in, Program operator, Seed seed, Strided out) {
    boolean done =
        Unit.suits(in, operator)
            && shim(in.length())
                .values(in, out)
                .seed(seed)
                .constants(operator)
                .tryRun(Unit.scan(operator));
    if (!done) {
      super.scan(in, operator, seed, out);
    }
  }

  @Override
  public void scanByKey(Strided keys, Strided in, Program operator, Seed seed, Strided out) {
    Program shared = Unit.shared(operator);
    boolean done =
        Unit.suits(in, operator)
            && shim(in.length())
                .keys(keys, Strided.NONE)
                .values(in, out)
                .seed(seed)
                .constants(shared)
                .tryRun(Unit.foldByKey("scan_by_key", keys.kind(), shared));
    if (!done) {
      super.scanByKey(keys, in, operator, seed, out);
    }
  }

  @Override
  public void reduceByKey(
      Strided keys, Strided in, Program operator, Strided keysOut, Strided out, Strided count) {
    Program shared = Unit.shared(operator);
    boolean done =
        Unit.suits(in, operator)
            && shim(in.length())
                .keys(keys, keysOut)
                .values(in, out)
                .countOut(count)
                .constants(shared)
                .tryRun(Unit.foldByKey("reduce_by_key", keys.kind(), shared));
    if (!done) {
      super.reduceByKey(keys, in, operator, keysOut, out, count);
    }
  }

  @Override
  public void radixSort(Pairs in, Pairs out, boolean descending, int beginBit, int endBit) {
    Strided keys = in.keys();
    // To merge by a range of bits that ends at the top, rocPRIM shifts a key by its whole width.
    if (beginBit > 0 && !Vendor.isNvidia(on.stream().device().properties().architecture())) {
      super.radixSort(in, out, descending, beginBit, endBit);
      return;
    }
    Unit unit =
        Unit.radixSort(
            keys.kind(),
            Launcher.kindOf(in.values()),
            descending,
            keys.length() > Integer.MAX_VALUE);
    // Nested, so that a form that declines leaves no scratch memory behind.
    try (Call _ = call.nest()) {
      ShimCall shim = shim(keys.length()).keys(keys, out.keys()).values(in.values(), out.values());
      culebra_call.begin_bit(shim.arguments, beginBit);
      culebra_call.end_bit(shim.arguments, endBit);
      if (shim.isReady(unit)) {
        if (keys.address() == out.keys().address()) {
          shim.second(0, scratchLike(keys), scratchLike(in.values()));
        }
        if (shim.tryRun(unit)) {
          return;
        }
      }
    }
    super.radixSort(in, out, descending, beginBit, endBit);
  }

  @Override
  public void merge(Pairs first, Pairs second, Program less, Pairs out) {
    boolean done =
        less.code().equals(Program.ascending(first.keys().kind()).code())
            && shim(first.keys().length())
                .keys(first.keys(), out.keys())
                .values(first.values(), out.values())
                .second(second.keys().length(), second.keys(), second.values())
                .tryRun(Unit.merge(first.keys().kind(), Launcher.kindOf(out.values())));
    if (!done) {
      super.merge(first, second, less, out);
    }
  }

  @Override
  public void select(
      Strided in, Strided flags, int wanted, Strided start, Strided out, Strided count) {
    ShimCall shim = shim(in.length()).keys(flags, Strided.NONE).values(in, out).countOut(count);
    culebra_call.wanted_flag(shim.arguments, wanted);
    if (!shim.seed(new Seed(true, start.address(), 0, false)).tryRun(Unit.select(in.kind()))) {
      super.select(in, flags, wanted, start, out, count);
    }
  }
}
