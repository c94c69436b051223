package dev.culebra.io;

import dev.culebra.DeviceArray;
import java.io.IOException;
import java.util.stream.IntStream;

/** Cuts a view into parts, so that a transfer's buffer and scratch memory stay small. */
final class Slabs {
  interface Action {
    /** The offset and the length are in bytes, of the whole view taken row by row. */
    void run(DeviceArray<?> slab, long offset, int length) throws IOException;
  }

  private Slabs() {}

  /** Visits the parts in order. An empty view has one, so that its stream still checks the call. */
  static void forEach(DeviceArray<?> view, int mostBytes, Action action) throws IOException {
    visit(view, 0, mostBytes, action);
  }

  private static void visit(DeviceArray<?> view, long offset, int mostBytes, Action action)
      throws IOException {
    if (byteSize(view) <= mostBytes) {
      action.run(view, offset, (int) byteSize(view));
      return;
    }
    long rows = view.shape()[0];
    long rowBytes = byteSize(view) / rows;
    long step = Math.max(1, mostBytes / rowBytes);
    for (long row = 0; row < rows; row += step) {
      DeviceArray<?> part =
          step == 1 ? view.at(0, row) : view.slice(0, row, Math.min(step, rows - row));
      visit(part, offset + row * rowBytes, mostBytes, action);
    }
  }

  static long byteSize(DeviceArray<?> view) {
    return view.count() * view.type().byteSize();
  }

  /** {@return the view whose rows come in the Fortran order of this one} */
  static DeviceArray<?> transposed(DeviceArray<?> view) {
    return view.permute(IntStream.range(0, view.shape().length).map(axis -> -1 - axis).toArray());
  }
}
