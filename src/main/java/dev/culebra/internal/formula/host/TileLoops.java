package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.formula.scalar.HiddenCopies;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The loops of one operation, or of one type's loads and stores, over tiles. A tile is a {@code
 * float[]}, a {@code double[]}, a {@code long[]}, or for narrower integers an {@code int[]}. Each
 * loop uses one index for all its tiles, so that the JIT can give it vector instructions.
 */
abstract class TileLoops {
  private static final Map<List<?>, TileLoops> LOADED = new ConcurrentHashMap<>();

  /** What a copy of {@link TileTemplate} is made for. */
  record Shape(
      Arithmetic.Body body,
      ElementKind first,
      ElementKind second,
      ElementKind third,
      ElementKind result,
      boolean secondIsUniform) {}

  static TileLoops of(Op op, List<ElementKind> operands, ElementKind result) {
    return of(op, operands, result, false);
  }

  /** The JIT shifts a vector only by one distance, so a second operand can be just a first lane. */
  static TileLoops of(
      Op op, List<ElementKind> operands, ElementKind result, boolean secondIsUniform) {
    return LOADED.computeIfAbsent(
        List.of(op, operands, result, secondIsUniform),
        _ ->
            HiddenCopies.make(
                MethodHandles.lookup(),
                "TileTemplate",
                TileLoops.class,
                new Shape(
                    Arithmetic.of(op, operands.getFirst(), result),
                    operands.getFirst(),
                    operands.get(Math.min(1, operands.size() - 1)),
                    operands.getLast(),
                    result,
                    secondIsUniform)));
  }

  /** {@return loops that only move elements} */
  static TileLoops of(ElementKind kind) {
    return of(Op.REINTERPRET, List.of(kind), kind);
  }

  static Class<?> elementOf(ElementKind kind) {
    return kind == ElementKind.F32
        ? float.class
        : kind == ElementKind.F64
            ? double.class
            : kind.byteSize() == Long.BYTES ? long.class : int.class;
  }

  static Object newTile(ElementKind kind, int length) {
    return Array.newInstance(elementOf(kind), length);
  }

  /**
   * An operation with fewer operands is given its last one again. The result may be any of them.
   */
  abstract void map(Object a, Object b, Object c, Object result, int count);

  /** Combines each term into the first of {@code total}, and writes what that is after each. */
  abstract void scan(Object total, Object terms, Object results, int count);

  abstract void load(long address, long step, Object tile, int count);

  /** Loads from so many further bytes each. */
  abstract void gather(long address, long step, long[] offsets, Object tile, int count);

  abstract void store(Object tile, long address, long step, int count);

  abstract void fill(Object tile, long bits, int count);

  abstract long get(Object tile, int index);
}
