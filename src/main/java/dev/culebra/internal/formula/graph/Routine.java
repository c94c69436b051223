package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work that is no kernel of the compiler's, such as a sort or a matrix product. Its first result is
 * its node's, and any further one has the type of the operand of that number. Make it a record,
 * since plans compare it.
 */
public non-sealed interface Routine extends Operation {
  /** The operands and the results overlap only if it {@link #worksInPlace}. */
  void run(Call call, List<Region> operands, List<Region> results);

  /** {@return its line in an explanation} */
  String describe(List<Region> operands);

  /**
   * {@return whether it can read an operand, or write a result, that lies so} It takes all that are
   * packed.
   */
  boolean takes(Region layout);

  /** {@return whether each operand is to be stored where the result of that number goes} */
  default boolean worksInPlace() {
    return false;
  }

  /** {@return the shape of each further result} */
  default List<long[]> furtherResults(Node node) {
    return List.of();
  }

  /** {@return for each element of a result, the greatest of an operand's numbers that it needs} */
  default Node spread(int operand, Node numbers) {
    return Layouts.reshape(Folds.fold(numbers, Axes.ALL, Op.MAX));
  }

  /** {@return a node for its result as the bits of some halves, if it can round that itself} */
  default @Nullable Node rounding(Node own, ElementKind half) {
    return null;
  }

  /** {@return a node for its result plus a vector along the last axis, if it can add that} */
  default @Nullable Node adding(Node own, Node row) {
    return null;
  }

  /** {@return a node for the greater of its result and 0, if it can take that itself} */
  default @Nullable Node rectifying(Node own) {
    return null;
  }

  /** {@return a node for its result, if a target that chains scans makes that better as one} */
  default @Nullable Node chaining(Node own) {
    return null;
  }

  /** Passes what it reads besides its operands through the gate. */
  default void admit(Call call) {}

  /** {@return an equal one for a cached plan, which keeps nothing of the user's alive} */
  default Routine weakened() {
    return this;
  }
}
