package dev.culebra.internal.formula;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.formula.gpu.GpuBackend;
import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.host.HostBackend;
import dev.culebra.internal.formula.lower.Backend;
import dev.culebra.internal.formula.lower.Plan;
import dev.culebra.internal.formula.scalar.Interpreter;
import dev.culebra.internal.formula.schedule.Schedule;
import dev.culebra.internal.formula.schedule.Scheduler;
import dev.culebra.internal.formula.schedule.Target;
import dev.culebra.internal.formula.simplify.Binding;
import dev.culebra.internal.formula.simplify.Graph;
import dev.culebra.internal.formula.simplify.Signature;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.jvm.LargeStack;
import dev.culebra.internal.view.Region;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sets some outputs, as if all their values were computed before any is stored. One that is run
 * again costs only its launches; a new one of a known structure, a walk over its nodes as well.
 */
public final class Evaluation {
  public static final Family<Backend> BACKEND =
      Family.of(
          _ -> HostBackend.INSTANCE,
          gpu ->
              new GpuBackend(
                  gpu.device().properties().processors(), gpu.device().vendor() == Vendor.CUDA),
          Samples::all);

  /** A plan takes about this much of the heap for each word of its signature. */
  private static final int BYTES_PER_WORD = 100;

  private static final BoundedCache<Key, Compiled> PLANS =
      new BoundedCache<>(4096, 64L << 20, Compiled::byteSize, _ -> {});

  /** Lowering recurses as deep as a kernel is long, which a thread's stack may not hold. */
  private static final int LONG_SIGNATURE = 1000;

  private static final long STACK_BYTES = 512L << 20;

  private final List<Output> outputs;
  private volatile @Nullable Bound last;

  private record Key(Signature signature, Backend backend) {}

  /** It has an executable for each of its plan's kernels, in their order. */
  private record Compiled(
      Plan plan, List<Backend.Executable> kernels, AtomicBoolean isPrepared, long byteSize) {}

  private record Bound(Backend backend, Binding binding, Compiled compiled) {}

  public Evaluation(List<Output> outputs) {
    this.outputs = outputs;
  }

  public static void store(Call call, Node value, Region target) {
    new Evaluation(List.of(Output.fitted(value, target))).run(call);
  }

  /** {@return packed memory with a formula's values, which lasts until the call ends} */
  public static Region storeInScratch(Call call, Node value) {
    Region target = Region.scratch(call, value.kind(), value.shape());
    store(call, value, target);
    return target;
  }

  /** {@return the one element of a formula} It waits for the stream. */
  public static long fetch(Call call, Node value) {
    Region result = Region.scratch(call, value.kind());
    store(call, value, result);
    return Elements.wrap(value.kind(), call.fetch(result.address(), value.kind().byteSize()));
  }

  public List<Output> outputs() {
    return outputs;
  }

  /** Views that have not passed the gate do so here, so this must then be the call's first work. */
  public void run(Call call) {
    Backend backend = BACKEND.on(call);
    Bound bound = last;
    if (bound != null && bound.backend.equals(backend)) {
      bound.binding.admit(call);
    } else if (backend instanceof HostBackend
        && outputs.size() == 1
        && !call.isCapturing()
        && Interpreter.tryStore(call, outputs.getFirst())) {
      return;
    } else {
      bound = bind(call, backend);
      last = bound;
    }
    Compiled compiled = bound.compiled;
    if (compiled.kernels.size() > 1 && !compiled.isPrepared.get()) {
      backend.prepare(call, compiled.kernels);
      compiled.isPrepared.set(true);
    }
    try (Call _ = compiled.plan.scratchBytes() == 0 ? null : call.nest()) {
      run(call, compiled, bound.binding.values(compiled.plan.bindings()));
    }
  }

  /** {@return the plan, in words} */
  public String explain(Call call) {
    return bind(call, BACKEND.on(call)).compiled.plan.explain();
  }

  private Bound bind(Call call, Backend backend) {
    Binding binding = new Binding(outputs);
    binding.admit(call);
    return new Bound(
        backend,
        binding,
        PLANS.get(
            new Key(binding.signature(), backend),
            _ -> {
              if (binding.signature().length() < LONG_SIGNATURE) {
                return compile(binding, backend);
              }
              Compiled compiled =
                  LargeStack.call("planner", STACK_BYTES, () -> compile(binding, backend));
              call.activate();
              return compiled;
            }));
  }

  static Plan plan(Binding binding, Target target) {
    return Plan.of(Scheduler.schedule(binding.graph(), target));
  }

  private static Compiled compile(Binding binding, Backend backend) {
    Plan plan = plan(binding, backend);
    return new Compiled(
        plan,
        plan.kernels().stream().map(backend::compile).toList(),
        new AtomicBoolean(),
        (long) BYTES_PER_WORD * binding.signature().length());
  }

  private static void run(Call call, Compiled compiled, long[] bindings) {
    Plan plan = compiled.plan;
    if (plan.scratchBytes() > 0) {
      long scratch = call.scratch(plan.scratchBytes()).address();
      for (Plan.Temporary temporary : plan.temporaries()) {
        bindings[temporary.buffer().binding()] = scratch + temporary.offset();
      }
    }
    if (plan.reportsErrors()) {
      bindings[Graph.ERROR_RECORD] = call.errorRecord();
    }
    int kernel = 0;
    for (Plan.Step step : plan.steps()) {
      if (step instanceof Plan.RoutineStep(Schedule.RoutineCall own)) {
        try (Call _ = call.nest()) {
          own.routine()
              .run(call, located(own.operands(), bindings), located(own.results(), bindings));
        }
      } else {
        compiled.kernels.get(kernel++).run(call, bindings);
      }
    }
  }

  private static List<Region> located(List<Buffer> buffers, long[] bindings) {
    return buffers.stream().map(buffer -> buffer.in(bindings)).toList();
  }
}
