package dev.culebra.internal.formula.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.scalar.HiddenCopies;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;

/** Loaded only as {@link HiddenCopies}, by {@link TileLoops}. The JIT folds its tests of types. */
final class TileTemplate extends TileLoops {
  private static final Shape SHAPE = HiddenCopies.constant(MethodHandles.lookup(), Shape.class);
  private static final ElementKind KIND = SHAPE.result();
  private static final Accesses MEMORY = Accesses.of(KIND);
  private static final long BYTES = KIND.byteSize();
  private static final ValueLayout LAYOUT =
      KIND == ElementKind.F32
          ? JAVA_FLOAT_UNALIGNED
          : KIND == ElementKind.F64
              ? JAVA_DOUBLE_UNALIGNED
              : BYTES == Long.BYTES ? JAVA_LONG_UNALIGNED : JAVA_INT_UNALIGNED;

  @Override
  void map(Object a, Object b, Object c, Object result, int count) {
    long uniform = SHAPE.secondIsUniform() ? get(SHAPE.second(), b, 0) : 0;
    for (int i = 0; i < count; i++) {
      long second = SHAPE.secondIsUniform() ? uniform : get(SHAPE.second(), b, i);
      set(
          result,
          i,
          SHAPE.body().apply(get(SHAPE.first(), a, i), second, get(SHAPE.third(), c, i)));
    }
  }

  @Override
  void scan(Object total, Object terms, Object results, int count) {
    long running = get(KIND, total, 0);
    for (int i = 0; i < count; i++) {
      running = SHAPE.body().apply(running, get(KIND, terms, i), 0);
      set(results, i, running);
    }
    set(total, 0, running);
  }

  @Override
  void load(long address, long step, Object tile, int count) {
    if (step == BYTES && BYTES >= Integer.BYTES) {
      MemorySegment.copy(ALL, LAYOUT, address, tile, 0, count);
    } else {
      loadEach(address, step, tile, count);
    }
  }

  // Within its caller, a loop that was seldom reached at first would be compiled as a cold one.
  private static void loadEach(long address, long step, Object tile, int count) {
    for (int i = 0; i < count; i++, address += step) {
      set(tile, i, MEMORY.apply(address, 0, 0));
    }
  }

  @Override
  void gather(long address, long step, long[] offsets, Object tile, int count) {
    for (int i = 0; i < count; i++, address += step) {
      set(tile, i, MEMORY.apply(address, offsets[i], 1));
    }
  }

  @Override
  void store(Object tile, long address, long step, int count) {
    if (step == BYTES && BYTES >= Integer.BYTES) {
      MemorySegment.copy(tile, 0, ALL, LAYOUT, address, count);
    } else {
      storeEach(tile, address, step, count);
    }
  }

  private static void storeEach(Object tile, long address, long step, int count) {
    for (int i = 0; i < count; i++, address += step) {
      MEMORY.store(address, get(KIND, tile, i));
    }
  }

  @Override
  void fill(Object tile, long bits, int count) {
    for (int i = 0; i < count; i++) {
      set(tile, i, bits);
    }
  }

  @Override
  long get(Object tile, int index) {
    return get(KIND, tile, index);
  }

  private static long get(ElementKind kind, Object tile, int index) {
    if (kind == ElementKind.F32) {
      return Float.floatToRawIntBits(((float[]) tile)[index]);
    } else if (kind == ElementKind.F64) {
      return Double.doubleToRawLongBits(((double[]) tile)[index]);
    } else if (kind == ElementKind.I64 || kind == ElementKind.U64) {
      return ((long[]) tile)[index];
    }
    int narrow = ((int[]) tile)[index];
    return kind == ElementKind.U32 ? Integer.toUnsignedLong(narrow) : narrow;
  }

  private static void set(Object tile, int index, long bits) {
    if (KIND == ElementKind.F32) {
      ((float[]) tile)[index] = Float.intBitsToFloat((int) bits);
    } else if (KIND == ElementKind.F64) {
      ((double[]) tile)[index] = Double.longBitsToDouble(bits);
    } else if (BYTES == Long.BYTES) {
      ((long[]) tile)[index] = bits;
    } else {
      ((int[]) tile)[index] = (int) bits;
    }
  }
}
