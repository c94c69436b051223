package dev.culebra.internal.formula.host;

import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.view.Shapes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The positions on some axes, the last moving fastest. Along the lanes' axis, it moves by tiles.
 */
final class Walk {
  private final int[] counters;
  private final long[] lengths;
  private final int laneCounter;
  private final long laneSize;
  private final int tile;
  final long count;

  Walk(List<Axis> axes, @Nullable Axis lane, int tile) {
    this.tile = tile;
    laneCounter = lane == null ? -1 : lane.variable().id();
    laneSize = lane == null ? 1 : lane.size();
    counters = axes.stream().mapToInt(axis -> axis.variable().id()).toArray();
    lengths =
        axes.stream()
            .mapToLong(axis -> axis.equals(lane) ? Math.ceilDiv(axis.size(), tile) : axis.size())
            .toArray();
    count = Shapes.count(lengths);
  }

  void place(Worker worker, long position) {
    long rest = position;
    for (int axis = counters.length - 1; axis >= 0; axis--) {
      long index = axis == 0 ? rest : rest % lengths[axis];
      rest = axis == 0 ? 0 : rest / lengths[axis];
      if (counters[axis] == laneCounter) {
        index *= tile;
        worker.lanes = (int) Math.min(tile, laneSize - index);
      }
      worker.counters[counters[axis]] = index;
    }
  }
}
