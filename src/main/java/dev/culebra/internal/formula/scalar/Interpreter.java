package dev.culebra.internal.formula.scalar;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a map a few times, without the compiler: loading that takes a short program longer than
 * all the rest of its work.
 */
public final class Interpreter {
  /** A program's first plan takes many times as long as interpreting so many operations. */
  private static final int BUDGET = 4096;

  /** So many stores take less time than finding a plan, so they need no budget. */
  private static final int SHORT_FILL = 1024;

  private static final int DEEPEST = 64;
  private static final AtomicInteger LEFT = new AtomicInteger(BUDGET);

  private final long[] position;
  private final Map<Node, Long> known = new HashMap<>();

  private Interpreter(long[] position) {
    this.position = position;
  }

  /** {@return a node that needs only operations on constants, as an element; or null} */
  public static @Nullable Long tryEvaluate(Node node) {
    return new Interpreter(new long[0]).valueOf(node);
  }

  /** {@return whether it has stored an output in the host's memory} Its budget is soon spent. */
  public static boolean tryStore(Call call, Output output) {
    Region target = output.target();
    if (output.value().operation() instanceof Operation.Constant(long bits)
        && target.count() <= SHORT_FILL
        && target.isPacked()) {
      fill(call, target, bits);
      return true;
    } else if (LEFT.get() <= 0 || target.count() == 0 || target.count() > BUDGET) {
      return false;
    }
    Interpreter walk = new Interpreter(new long[target.shape().length]);
    if (!walk.admit(call, output.value(), 0)
        || LEFT.addAndGet(-(int) target.count() * walk.known.size()) <= 0) {
      return false;
    }
    if (target.memory() != null) {
      call.write(target.memory());
    }
    // The target may overlap what is read, so all is computed first.
    long[] results = new long[(int) target.count()];
    long[] addresses = new long[results.length];
    for (int i = 0; i < results.length; i++) {
      long rest = i;
      for (int axis = walk.position.length - 1; axis >= 0; rest /= target.shape()[axis--]) {
        walk.position[axis] = rest % target.shape()[axis];
      }
      walk.known.clear();
      results[i] = Objects.requireNonNull(walk.valueOf(output.value()));
      addresses[i] = walk.addressIn(target);
    }
    for (int i = 0; i < results.length; i++) {
      Memory.store(target.kind(), addresses[i], results[i]);
    }
    return true;
  }

  private static void fill(Call call, Region target, long bits) {
    if (target.memory() != null) {
      call.write(target.memory());
    }
    for (long i = target.count() - 1; i >= 0; i--) {
      Memory.store(target.kind(), target.address() + i * target.kind().byteSize(), bits);
    }
  }

  /** Passes the views through the gate. {@return whether it can compute the node} */
  private boolean admit(Call call, Node node, int depth) {
    if (known.put(node, 0L) != null) {
      return true;
    }
    if (node.operation() instanceof Operation.View view && view.region().memory() != null) {
      call.read(view.region().memory());
    }
    boolean can =
        depth < DEEPEST
            && known.size() < BUDGET
            && (node.operation() instanceof Op
                || node.operation() instanceof Operation.View
                || bitsOf(node) != null);
    for (int i = 0; can && i < node.arity(); i++) {
      can = admit(call, node.operand(i), depth + 1);
    }
    return can;
  }

  private static @Nullable Long bitsOf(Node node) {
    if (node.operation() instanceof Operation.Constant constant) {
      return constant.bits();
    }
    return node.operation() instanceof Operation.Literal literal ? literal.bits() : null;
  }

  private @Nullable Long valueOf(Node node) {
    if (node.operation() instanceof Operation.View view) {
      return Memory.load(node.kind(), addressIn(view.region()));
    }
    Long value = known.get(node);
    if (value != null || !(node.operation() instanceof Op op)) {
      return value != null ? value : bitsOf(node);
    }
    long[] operands = new long[3];
    for (int i = 0; i < node.arity(); i++) {
      Long operand = valueOf(node.operand(i));
      if (operand == null) {
        return null;
      }
      operands[i] = operand;
    }
    // A result must not change once the budget is spent.
    value =
        Vectorised.approximates(op, node.kind())
            ? new Vectorised(1).approximate(op, node.kind(), operands[0], operands[1])
            : Arithmetic.of(op, node.operand(0).kind(), node.kind())
                .apply(operands[0], operands[1], operands[2]);
    known.put(node, value);
    return value;
  }

  private long addressIn(Region view) {
    long address = view.address();
    for (int k = 0; k < view.shape().length; k++) {
      address +=
          Shapes.fromEnd(view.shape(), k) == 1
              ? 0
              : Shapes.fromEnd(position, k) * Shapes.fromEnd(view.steps(), k);
    }
    return address;
  }
}
