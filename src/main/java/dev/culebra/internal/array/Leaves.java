package dev.culebra.internal.array;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The views that some formulas read, and those that they are stored in. */
public final class Leaves {
  private final List<Region> targets;

  /** Those read only where the formula's own element is, and the others. */
  private final List<Region> inStep = new ArrayList<>();

  private final List<Region> elsewhere = new ArrayList<>();

  Leaves(List<Node> values, List<Region> targets) {
    this.targets = targets;
    Set<Node> seenInStep = new HashSet<>();
    Set<Node> seenElsewhere = new HashSet<>();
    values.forEach(value -> collect(value, seenInStep, seenElsewhere, true));
  }

  private void collect(Node node, Set<Node> seenInStep, Set<Node> seenElsewhere, boolean aligned) {
    if (!(aligned ? seenInStep : seenElsewhere).add(node)) {
      return;
    }
    if (node.subject() instanceof Region region
        && (node.op() == Op.VIEW || node.op() == Op.INPUT)) {
      (aligned ? inStep : elsewhere).add(region);
    }
    boolean moves = node.op() == Op.TAKE || node.op() == Op.RESHAPE;
    for (Node operand : node.operands()) {
      collect(operand, seenInStep, seenElsewhere, aligned && !moves);
    }
  }

  void admit(Call call) {
    for (Region target : targets) {
      if (target.memory() != null) {
        call.write(target.memory());
      }
    }
    for (List<Region> regions : List.of(inStep, elsewhere)) {
      for (Region region : regions) {
        if (region.memory() != null) {
          call.read(region.memory());
        }
      }
    }
  }

  /** {@return whether a pass can write a target while it reads these} */
  boolean allow(Region target, boolean inPlace) {
    for (Region leaf : inStep) {
      if (leaf.mayOverlap(target) && !(inPlace && isSameElements(leaf, target))) {
        return false;
      }
    }
    return elsewhere.stream().noneMatch(target::mayOverlap);
  }

  private static boolean isSameElements(Region leaf, Region target) {
    return leaf.address() == target.address()
        && leaf.kind().byteSize() == target.kind().byteSize()
        && Shapes.same(leaf.shape(), target.shape())
        && Arrays.equals(
            leaf.broadcast(target.shape()).steps(), target.broadcast(target.shape()).steps());
  }
}
