package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.schedule.Index;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The neighbours that a thread takes together, so that one instruction can move them all.
 *
 * @param axis the one that they lie along; null in a kernel of one element
 * @param others the kernel's other axes, its loops' too
 */
record Packing(@Nullable Axis axis, int size, List<Axis> others) {
  /**
   * Takes packs only if they suit all that is streamed. Any other operand's neighbouring threads
   * would then touch memory that is further apart.
   */
  static Packing of(Kernel kernel, boolean mayPack) {
    List<Axis> nearest =
        kernel.elements().isEmpty() || kernel.rowsAreNearer() ? kernel.rows() : kernel.elements();
    if (nearest.isEmpty()) {
      return new Packing(null, 1, List.of());
    }
    Axis axis = nearest.getLast();
    List<Axis> others =
        Stream.concat(
                kernel.rows().stream(),
                kernel.loops().stream().flatMap(loop -> loop.axes().stream()))
            .filter(other -> !other.equals(axis))
            .toList();
    List<Access> streamed = kernel.accesses().stream().filter(kernel::streams).toList();
    boolean isNarrow =
        kernel.elements().isEmpty()
            && !streamed.isEmpty()
            && streamed.stream().allMatch(access -> access.kind().byteSize() <= Short.BYTES);
    for (int size = isNarrow ? 2 * Tiling.PACK : Tiling.PACK;
        mayPack && size >= Tiling.PACK;
        size /= 2) {
      Packing packing = new Packing(axis, size, others);
      if (axis.size() % size == 0 && streamed.stream().allMatch(packing::fits)) {
        return packing;
      }
    }
    return new Packing(axis, 1, others);
  }

  long packs(Axis any) {
    return any.equals(axis) ? any.size() / size : any.size();
  }

  /** {@return whether one instruction can move a pack of an operand} */
  boolean fits(Access access) {
    int width = access.kind().byteSize();
    return access.isAligned()
        && counts(access.offset(), width, Math.min(Buffer.ALIGNMENT, size * width));
  }

  /**
   * {@return whether an index goes up by {@code step} within a pack, and by some multiple
   * elsewhere}
   */
  boolean counts(Index index, int step, int multiple) {
    return size > 1
        && index.factor(Objects.requireNonNull(axis).variable()) == step
        && others.stream().allMatch(other -> index.factor(other.variable()) % multiple == 0);
  }
}
