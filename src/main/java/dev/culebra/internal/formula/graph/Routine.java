package dev.culebra.internal.formula.graph;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.view.Region;
import java.util.List;

/**
 * Work that is no kernel of the compiler's, such as a sort. Each operand is stored, packed, for it
 * to overwrite, and the first two are then its results. Make it a record, since plans compare it.
 */
public non-sealed interface Routine extends Operation {
  void run(Call call, List<Region> operands);

  /** {@return its line in an explanation} */
  String describe(Region first);

  /** {@return for each element of the result, the greatest of those numbers that it depends on} */
  Node spread(Node numbers);
}
