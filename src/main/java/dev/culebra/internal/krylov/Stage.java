package dev.culebra.internal.krylov;

import dev.culebra.internal.element.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Statements that need only one pass over the rows, and then those on the scalars that the pass
 * summed. Between two stages, every block of a GPU must wait for all the others.
 */
final class Stage {
  /** An operator that is called and not fused. Such a stage holds nothing else. */
  Statement.@Nullable Apply call;

  /** The previous stage's projection, which this one subtracts first. */
  Statement.@Nullable Orthogonalize subtraction;

  final List<Statement> onRows = new ArrayList<>();
  Statement.@Nullable Orthogonalize projection;
  final List<Statement.OnScalars> onScalars = new ArrayList<>();

  /** Whether it passes over the rows from last to first. */
  boolean backwards;

  /** {@return the fewest stages that keep the statements' order} */
  static List<Stage> split(List<Statement> steps, Predicate<Statement.Apply> fused) {
    List<Stage> stages = new ArrayList<>(List.of(new Stage()));
    for (Statement step : steps) {
      boolean called = step instanceof Statement.Apply apply && !fused.test(apply);
      if (called || !stages.getLast().canTake(step)) {
        stages.add(new Stage());
      }
      Stage stage = stages.getLast();
      switch (step) {
        case Statement.Apply apply when called -> stage.call = apply;
        case Statement.OnScalars onScalars -> stage.onScalars.add(onScalars);
        case Statement.Orthogonalize orthogonalize -> {
          stage.projection = orthogonalize;
          stages.add(new Stage());
          stages.getLast().subtraction = orthogonalize;
        }
        default -> stage.onRows.add(step);
      }
    }
    stages.removeIf(Stage::isEmpty);
    for (int i = 1; i < stages.size(); i++) {
      stages.get(i).backwards = !stages.get(i - 1).backwards && stages.get(i).product() == null;
    }
    return stages;
  }

  private boolean canTake(Statement step) {
    if (call != null) {
      return false;
    }
    return switch (step) {
      case Statement.OnScalars _ -> true;
      // It reads other blocks' rows.
      case Statement.Multiply _ -> isEmpty();
      // It may use a sum, or overwrite what other blocks are multiplying.
      case Statement.Combine _ -> onScalars.isEmpty() && dots().isEmpty() && product() == null;
      default -> onScalars.isEmpty();
    };
  }

  private boolean isEmpty() {
    return call == null
        && subtraction == null
        && projection == null
        && onRows.isEmpty()
        && onScalars.isEmpty();
  }

  /** {@return the blocks that a processor should hold} More would leave each too few registers. */
  int blocksPerProcessor(Precision precision) {
    if (precision.isComplex() || projection != null || subtraction != null) {
      return 4;
    }
    return product() == null ? 8 : 5;
  }

  List<Statement.Dot> dots() {
    return onRows.stream()
        .filter(Statement.Dot.class::isInstance)
        .map(Statement.Dot.class::cast)
        .toList();
  }

  Statement.@Nullable Multiply product() {
    return !onRows.isEmpty() && onRows.getFirst() instanceof Statement.Multiply first
        ? first
        : null;
  }
}
