package dev.culebra.primitives;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.primitives.spi.PrimitiveBackend;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The operands of one primitive, which have passed the gate. The back ends take packed vectors, so
 * any other goes through scratch memory.
 */
final class Operands {
  final Call call;
  final PrimitiveBackend backend;
  private final Map<Region, Strided> copies = new HashMap<>();

  private Operands(Call call) {
    this.call = call;
    this.backend = PrimitiveFamily.on(call);
  }

  /** {@return those that are given} */
  static List<DeviceArray<?>> of(@Nullable DeviceArray<?>... views) {
    List<DeviceArray<?>> given = new ArrayList<>();
    for (DeviceArray<?> view : views) {
      if (view != null) {
        given.add(view);
      }
    }
    return given;
  }

  static void run(
      DeviceStream stream,
      List<DeviceArray<?>> inputs,
      List<DeviceArray<?>> outputs,
      Consumer<Operands> work) {
    try (Call call = Call.begin(stream)) {
      outputs.forEach(call::write);
      inputs.forEach(call::read);
      Operands operands = new Operands(call);
      work.accept(operands);
      for (DeviceArray<?> output : outputs) {
        Strided copy = operands.copies.get(Region.of(output));
        if (copy != null) {
          Moves.copy(call, copy, Strided.of(output));
        }
      }
    }
  }

  /** {@return a vector or a scalar as one run, or none for none} */
  Strided packed(@Nullable DeviceArray<?> view) {
    if (view == null) {
      return Strided.NONE;
    }
    Strided given = Strided.of(view);
    return given.isContiguous()
        ? Strided.vector(given.kind(), given.address(), given.length(), 1)
        : copies.computeIfAbsent(Region.of(view), _ -> Moves.copyOf(call, given));
  }

  PrimitiveBackend.Pairs pairs(DeviceVector<?> keys, @Nullable DeviceVector<?> values) {
    return new PrimitiveBackend.Pairs(packed(keys), packed(values).asBits());
  }

  /** {@return a formula's values, as so many elements in scratch memory} */
  Strided stored(Node value, long length) {
    Strided target = backend.scratch(value.kind(), length);
    Evaluation.store(call, value, Region.of(target));
    return target;
  }

  /**
   * {@return the first position at which a vector of truth values holds, or -1} It waits for the
   * stream.
   */
  long findFirst(String operation, Node test) {
    call.refuseCapture(operation + ", which checks its input,");
    long found = test.count() == 0 ? 0 : Evaluation.fetch(call, firstOrLength(test));
    return found == test.count() ? -1 : found;
  }

  static Node firstOrLength(Node test) {
    Node position = Layouts.positions(test.shape(), Axes.ALL);
    return Folds.fold(test.select(position, position.constant(test.count())), Axes.ALL, Op.MIN);
  }

  /** {@return a vector without its last element, or without its first} */
  static Node shifted(DeviceVector<?> vector, boolean dropsFirst) {
    return Layouts.view(
        Region.of(vector).slice(0, dropsFirst ? 1 : 0, Math.max(0, vector.length() - 1), 1));
  }
}
