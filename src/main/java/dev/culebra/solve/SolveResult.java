package dev.culebra.solve;

import dev.culebra.CulebraException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a solve went. It is immutable, holds nothing on a device, and any thread may use it. */
public final class SolveResult {
  private final Strategy strategy;
  private final Ending ending;
  private final double[] history;
  private final double measure;
  private final boolean hidden;
  private final List<SolveResult> attempts;

  /** Why a solve or a cycle ended. */
  record Ending(StopReason reason, String detail, @Nullable CulebraException failure) {
    Ending(StopReason reason, String detail) {
      this(reason, detail, null);
    }
  }

  SolveResult(Strategy strategy, Ending ending, double[] history, double measure, boolean hidden) {
    this(strategy, ending, history, measure, hidden, List.of());
  }

  private SolveResult(
      Strategy strategy,
      Ending ending,
      double[] history,
      double measure,
      boolean hidden,
      List<SolveResult> attempts) {
    this.strategy = strategy;
    this.ending = ending;
    this.history = history;
    this.measure = measure;
    this.hidden = hidden;
    this.attempts = attempts;
  }

  SolveResult as(Strategy named, Ending ended) {
    return new SolveResult(named, ended, history, measure, hidden, attempts);
  }

  SolveResult among(List<SolveResult> all) {
    return new SolveResult(strategy, ending, history, measure, hidden, List.copyOf(all));
  }

  Ending ending() {
    return ending;
  }

  /** {@return whether {@link #measure()} meets the tolerance, or the absolute one is met} */
  public boolean converged() {
    return reason() == StopReason.CONVERGED;
  }

  /** {@return why the solve ended} */
  public StopReason reason() {
    return ending.reason;
  }

  /** {@return the reason in words, with the cause of a breakdown} */
  public String detail() {
    return ending.detail;
  }

  /** {@return the number of iterations} For GMRES they are inner steps. */
  public int iterations() {
    return history.length - 1;
  }

  /** {@return ‖b − Ax‖ / ‖b‖, recomputed from the x that was left} It is 0 if b is 0. */
  public double residual() {
    return history[iterations()];
  }

  /**
   * {@return the figure that the tolerance bounds} By default it is {@link #residual()}; see {@link
   * Criterion} and {@link Solver#lsqr}. It is larger where that would hide some equations.
   */
  public double measure() {
    return measure;
  }

  /**
   * {@return why a solve has not converged although its residual is small} Its rows or unknowns
   * then differ so much in scale that the residual hides some equations.
   */
  public Optional<String> warning() {
    return hidden
        ? Optional.of(
            "the rows or unknowns differ so much in scale that the residual hides equations that are not met")
        : Optional.empty();
  }

  /**
   * {@return a new array of the relative residual at the start and after each iteration} The first,
   * the last and those at restarts are recomputed from x; the others are the method's own figures.
   */
  public double[] history() {
    return history.clone();
  }

  /** {@return the method and the preconditioner that gave x} */
  public Strategy strategy() {
    return strategy;
  }

  /**
   * {@return the result of each attempt, in order} There are several only where the solver chose
   * for itself. This result's figures are those of the one that gave x.
   */
  public List<SolveResult> attempts() {
    return attempts.isEmpty() ? List.of(this) : attempts;
  }

  /**
   * {@return what ended an attempt whose preconditioner or factors could not be made or used} It is
   * a zero pivot, or a lack of memory or of a library. The reason is then {@link
   * StopReason#BREAKDOWN}.
   */
  public Optional<CulebraException> failure() {
    return Optional.ofNullable(ending.failure);
  }

  @Override
  public String toString() {
    return String.format(
            Locale.ROOT,
            "%s: %d iterations, residual %.3g, by %s",
            detail(),
            iterations(),
            residual(),
            strategy)
        + warning().map(text -> "; " + text).orElse("");
  }
}
