package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;

/** The scatters and the selections of the least, a tile at a time. */
final class TileSinks {
  private TileSinks() {}

  static void scatter(
      Statement.Scatter sink,
      Arithmetic.Body combine,
      long cells,
      Object values,
      long[] indices,
      int count) {
    for (int i = 0; i < count; i++) {
      if (Long.compareUnsigned(indices[i], sink.cells()) < 0) {
        long at = cells + indices[i] * Long.BYTES;
        long old = Memory.load(ElementKind.I64, at);
        long next =
            values instanceof double[] reals
                ? Double.doubleToRawLongBits(Double.longBitsToDouble(old) + reals[i])
                : combine.apply(old, ((long[]) values)[i], 0);
        Memory.store(ElementKind.I64, at, next);
      }
    }
  }

  /** Sets a part's list to the greatest numbers, which stand in for none. */
  static void clearLeast(Statement.Least sink, long keys, long indices, int part) {
    ElementKind kind = sink.key().kind;
    for (long i = (long) part * sink.k(); i < (part + 1L) * sink.k(); i++) {
      Memory.store(kind, keys + i * kind.byteSize(), Elements.greatest(kind));
      Memory.store(ElementKind.I64, indices + i * Long.BYTES, Long.MAX_VALUE);
    }
  }

  /** Inserts what belongs there into a part's list, which is in order. */
  static void keepLeast(
      Statement.Least sink,
      long rowsKeys,
      long rowsIndices,
      int part,
      Object tile,
      long[] positions,
      int count) {
    int k = sink.k();
    Strided keys = Strided.vector(sink.key().kind, rowsKeys, k, 1).slice((long) part * k, k);
    Strided indices = Strided.vector(ElementKind.I64, rowsIndices, k, 1).slice((long) part * k, k);
    long worst = Memory.get(keys, k - 1);
    for (int i = 0; i < count; i++) {
      long key = tile instanceof int[] narrow ? narrow[i] : ((long[]) tile)[i];
      if (key <= worst) {
        insert(keys, indices, key, positions[i]);
        worst = Memory.get(keys, k - 1);
      }
    }
  }

  private static void insert(Strided keys, Strided indices, long key, long index) {
    long place = 0;
    for (long end = keys.length(); place < end; ) {
      long middle = (place + end) / 2;
      long there = Memory.get(keys, middle);
      if (key < there || (key == there && index < Memory.get(indices, middle))) {
        end = middle;
      } else {
        place = middle + 1;
      }
    }
    long moved = keys.length() - 1 - place;
    if (moved >= 0) {
      Memory.copy(keys.slice(place, moved), keys.slice(place + 1, moved));
      Memory.copy(indices.slice(place, moved), indices.slice(place + 1, moved));
      Memory.set(keys, place, key);
      Memory.set(indices, place, index);
    }
  }
}
