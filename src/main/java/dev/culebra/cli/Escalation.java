package dev.culebra.cli;

import dev.culebra.cli.Attempt.Method;
import dev.culebra.cli.Attempt.Precond;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The attempts that "auto" stands for, likeliest first. What the user chose is never changed. */
final class Escalation {
  static final int DEFAULT_RESTART = 30;

  private static final int LONG_RESTART = 2000;
  private static final int LONG_BASIS_VALUES = 1 << 26;

  /** At worst, the factors of this order are dense, and take minutes. */
  private static final int LARGEST_DIRECT = 20_000;

  /** From this order on, multigrid pays once Jacobi has taken about as long as its set-up would. */
  private static final int LEAST_FOR_MULTIGRID = 20_000;

  private static final int STEPS_BEFORE_MULTIGRID = 500;

  private final Deque<Attempt> remaining = new ArrayDeque<>();
  private final boolean mayBoost;

  /**
   * Plans for one system.
   *
   * @param restart 0 to leave it open
   */
  Escalation(LinearSystem<?> system, Method method, Precond precond, int restart) {
    mayBoost = precond == Precond.AUTO;
    int rows = system.a().rows();
    int steps = restart == 0 ? DEFAULT_RESTART : restart;
    switch (method) {
      case AUTO -> {
        if (HostMath.mayBePositiveDefinite(system.a())) {
          addDefinite(rows, precond, steps);
        }
        addGeneral(List.of(Method.BICGSTAB, Method.GMRES), precond, steps);
        if (precond == Precond.AUTO && rows <= LARGEST_DIRECT) {
          add(List.of(Method.DIRECT), List.of(Precond.NONE), steps);
        }
      }
      case CG -> addDefinite(rows, precond, steps);
      case BICGSTAB, GMRES -> addGeneral(List.of(method), precond, steps);
      case MINRES ->
          add(
              List.of(method),
              HostMath.mayBePositiveDefinite(system.a())
                  ? orElse(precond, Precond.JACOBI, Precond.NONE)
                  : orElse(precond, Precond.NONE),
              steps);
      case LSQR, DIRECT -> add(List.of(method), List.of(Precond.NONE), steps);
    }
    // The last resort is GMRES with so long a restart that it is nearly a direct method. Its steps
    // are costly, so they are few.
    int longSteps = Math.min(Math.min(rows, LONG_RESTART), LONG_BASIS_VALUES / Math.max(1, rows));
    if (method == Method.AUTO && restart == 0 && longSteps > 2 * steps) {
      Precond last = orElse(precond, Precond.NONE).getFirst();
      remaining.add(new Attempt(Method.GMRES, last, false, longSteps, LONG_RESTART));
    }
    if (!system.isFinite()) {
      // Nothing can help, and a preconditioner's failure would hide the cause.
      Attempt first = remaining.remove();
      remaining.clear();
      add(List.of(first.method()), orElse(precond, Precond.NONE), steps);
    }
  }

  private void addDefinite(int rows, Precond precond, int steps) {
    if (precond == Precond.AUTO && rows >= LEAST_FOR_MULTIGRID) {
      remaining.add(new Attempt(Method.CG, Precond.JACOBI, false, steps, STEPS_BEFORE_MULTIGRID));
      add(List.of(Method.CG), List.of(Precond.AMG), steps);
    }
    // Jacobi's step is far cheaper than two triangular solves, above all on a GPU.
    add(
        List.of(Method.CG),
        orElse(precond, Precond.JACOBI, Precond.IC0, Precond.ILU0, Precond.NONE),
        steps);
  }

  private void addGeneral(List<Method> methods, Precond precond, int steps) {
    add(methods, orElse(precond, Precond.ILU0, Precond.JACOBI, Precond.NONE), steps);
  }

  private static List<Precond> orElse(Precond chosen, Precond... automatic) {
    return chosen == Precond.AUTO ? List.of(automatic) : List.of(chosen);
  }

  private void add(List<Method> methods, List<Precond> preconds, int restart) {
    for (Precond precond : preconds) {
      methods.forEach(
          method -> remaining.add(new Attempt(method, precond, false, restart, Integer.MAX_VALUE)));
    }
  }

  boolean hasNext() {
    return !remaining.isEmpty();
  }

  Attempt next() {
    return remaining.remove();
  }

  /** A preconditioner with a zero pivot has it for every method: boost it, or drop it. */
  void zeroPivotIn(Attempt failed) {
    if (failed.method() == Method.DIRECT) {
      return;
    }
    var rest = new ArrayList<>(remaining);
    boolean boost = mayBoost && failed.precond() == Precond.ILU0 && !failed.boosted();
    if (boost) {
      rest.addFirst(failed);
    }
    remaining.clear();
    for (Attempt attempt : rest) {
      if (attempt.precond() != failed.precond()) {
        remaining.add(attempt);
      } else if (boost) {
        remaining.add(attempt.withBoost());
      }
    }
  }

  /** Tells an attempt to give way to the next once its residual has stopped halving. */
  static final class StallWatch {
    private static final int PATIENCE = 500;

    private double mark = 1;
    private long markedAt;

    boolean hasStalled(int iteration, double residual) {
      if (residual < mark / 2) {
        mark = residual;
        markedAt = iteration;
      }
      return iteration > 2 * markedAt + PATIENCE;
    }
  }
}
