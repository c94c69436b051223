package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.schedule.Cluster;
import dev.culebra.internal.formula.schedule.Schedule;
import dev.culebra.internal.formula.simplify.Graph;
import dev.culebra.internal.view.Region;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How some formulas are evaluated, for any addresses and constants. It runs nothing itself.
 *
 * @param bindings how many numbers a run needs
 */
public record Plan(
    List<Step> steps,
    List<Temporary> temporaries,
    long scratchBytes,
    int bindings,
    boolean reportsErrors) {
  private static final int ALIGNMENT = 256;

  public sealed interface Step permits Kernel, RoutineStep {
    Set<Integer> bindings();

    String describe();
  }

  public record RoutineStep(Schedule.RoutineCall call) implements Step {
    @Override
    public Set<Integer> bindings() {
      return Stream.concat(call.operands().stream(), call.results().stream())
          .map(Buffer::binding)
          .collect(Collectors.toSet());
    }

    @Override
    public String describe() {
      return call.routine().describe(call.operands().stream().map(Buffer::layout).toList());
    }
  }

  /** A slot of the run's scratch memory, from the step that first uses it. */
  public record Temporary(Buffer buffer, long offset, int firstStep) {}

  public static Plan of(Schedule schedule) {
    List<Step> steps =
        schedule.items().stream()
            .map(
                item ->
                    item instanceof Schedule.RoutineCall call
                        ? new RoutineStep(call)
                        : (Step) Lowering.lower((Cluster) item, schedule))
            .toList();
    List<Set<Integer>> used = steps.stream().map(Step::bindings).toList();
    Map<Integer, Integer> lastUses = new HashMap<>();
    for (int step = 0; step < steps.size(); step++) {
      for (int binding : used.get(step)) {
        lastUses.put(binding, step);
      }
    }
    Map<Integer, Buffer> waiting = new HashMap<>();
    schedule.temporaries().forEach(buffer -> waiting.put(buffer.binding(), buffer));
    // A slot that nothing will read again serves a later temporary of its size.
    Map<Integer, Temporary> placed = new LinkedHashMap<>();
    Map<Long, Deque<Long>> free = new HashMap<>();
    long bytes = 0;
    for (int step = 0; step < steps.size(); step++) {
      for (int binding : used.get(step)) {
        Buffer buffer = waiting.remove(binding);
        if (buffer != null) {
          Long reused = free.getOrDefault(bytesOf(buffer), new ArrayDeque<>()).poll();
          placed.put(binding, new Temporary(buffer, reused != null ? reused : bytes, step));
          bytes = Math.min(bytes + (reused != null ? 0 : bytesOf(buffer)), Long.MAX_VALUE / 2);
        }
      }
      for (int binding : used.get(step)) {
        Temporary ending = placed.get(binding);
        if (ending != null && lastUses.getOrDefault(binding, -1) == step) {
          free.computeIfAbsent(bytesOf(ending.buffer), _ -> new ArrayDeque<>()).add(ending.offset);
        }
      }
    }
    return new Plan(
        steps,
        List.copyOf(placed.values()),
        bytes,
        schedule.bindings(),
        lastUses.containsKey(Graph.ERROR_RECORD));
  }

  private static long bytesOf(Buffer buffer) {
    return Math.ceilDiv(buffer.layout().byteSize(), ALIGNMENT) * ALIGNMENT;
  }

  public List<Kernel> kernels() {
    return steps.stream().filter(Kernel.class::isInstance).map(Kernel.class::cast).toList();
  }

  /** {@return a line for each temporary and each step} */
  public String explain() {
    List<String> lines = new ArrayList<>();
    Deque<Temporary> left = new ArrayDeque<>(temporaries);
    for (int step = 0; step < steps.size(); step++) {
      while (!left.isEmpty() && left.peek().firstStep == step) {
        Region layout = left.remove().buffer.layout();
        lines.add("temporary " + layout + ", " + layout.byteSize() + " bytes");
      }
      lines.add(steps.get(step).describe());
    }
    return String.join("\n", lines);
  }
}
