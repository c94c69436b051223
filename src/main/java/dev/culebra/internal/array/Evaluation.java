package dev.culebra.internal.array;

import dev.culebra.internal.core.Call;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Some outputs to be set, perhaps many times. Planning costs more than a launch, so a plan that
 * needs no scratch memory is kept for the stream that last ran it.
 */
public final class Evaluation {
  private final List<Planner.Output> outputs;
  private volatile @Nullable Plan last;

  record Plan(Passes passes, Leaves leaves, List<Consumer<Call>> work) {}

  public Evaluation(List<Planner.Output> outputs) {
    this.outputs = outputs;
  }

  public List<Planner.Output> outputs() {
    return outputs;
  }

  public void run(Call call) {
    Plan plan = last;
    if (plan != null && plan.passes == Planner.PASSES.on(call)) {
      plan.leaves.admit(call);
      plan.work.forEach(each -> each.accept(call));
    } else {
      Planner planner = new Planner(call);
      last = planner.repeatable(planner.assign(outputs));
    }
  }
}
