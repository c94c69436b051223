package dev.culebra.internal.formula.scalar;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import org.jspecify.annotations.Nullable;

/**
 * One thread's loops over tiles, for the operations whose body in {@link Arithmetic} the JIT cannot
 * give vector instructions. They are plain arithmetic, so an element's result depends neither on
 * the JIT, nor on the processor's vectors, nor on its neighbours.
 */
public final class Vectorised {
  private static final boolean HAS_VECTOR_API = readsVectorApi();

  private final int length;

  // These are made on first use, since clearing them all takes longer than a small formula does.
  private @Nullable FloatFunctions floats;
  private @Nullable DoubleFunctions doubles;
  private double @Nullable [][] wide;
  private long @Nullable [][] words;

  /** For tiles of at most this length. */
  public Vectorised(int length) {
    this.length = length;
  }

  private FloatFunctions floats() {
    floats =
        floats != null
            ? floats
            : HAS_VECTOR_API ? FloatVectors.of(length) : new FloatFunctions(length);
    return floats;
  }

  /** A {@code requires static} of an incubating module would give every user's javac a warning. */
  private static boolean readsVectorApi() {
    Module vectors = ModuleLayer.boot().findModule("jdk.incubator.vector").orElse(null);
    if (vectors != null) {
      Vectorised.class.getModule().addReads(vectors);
    }
    return vectors != null;
  }

  private DoubleFunctions doubles() {
    doubles = doubles == null ? new DoubleFunctions(length) : doubles;
    return doubles;
  }

  /** {@return whether it has an operation whose first operand is of type {@code from}} */
  public static boolean has(Op op, ElementKind from, ElementKind to) {
    return switch (op) {
      case LESS, LESS_OR_EQUAL, EQUAL -> !from.isIntegral();
      case REINTERPRET -> from.isIntegral() != to.isIntegral();
      case PHILOX_LOW, PHILOX_HIGH -> true;
      default -> approximates(op, from);
    };
  }

  /** {@return whether its result's last bits may differ from those of {@link Arithmetic}} */
  static boolean approximates(Op op, ElementKind kind) {
    return switch (op) {
      case EXP, EXPM1, TANH, LOG, LOG_OF_NORMAL, LOG1P, SIN, SIN_OF_ACUTE, COS, ERF, ERFC -> true;
      case POW -> kind == ElementKind.F32;
      default -> false;
    };
  }

  /** {@return what a tile gets for an operation that this approximates} */
  long approximate(Op op, ElementKind kind, long a, long b) {
    if (kind == ElementKind.F32) {
      float[] x = {Float.intBitsToFloat((int) a)};
      float[] y = new float[1];
      apply(op, x, new float[] {Float.intBitsToFloat((int) b)}, y, 1);
      return Float.floatToRawIntBits(y[0]);
    }
    double[] y = new double[1];
    apply(op, new double[] {Double.longBitsToDouble(a)}, y, 1);
    return Double.doubleToRawLongBits(y[0]);
  }

  /** An operation with fewer operands ignores the others. The result must be none of them. */
  public void map(Op op, Object a, Object b, Object c, Object result, int count) {
    if (op == Op.REINTERPRET) {
      reinterpret(a, result, count);
    } else if (a instanceof long[] low) {
      words = words == null ? new long[4][length] : words;
      Philox.halves(
          low, (long[]) b, (long[]) c, op == Op.PHILOX_HIGH, words, (long[]) result, count);
    } else if (result instanceof float[] y) {
      apply(op, (float[]) a, (float[]) b, y, count);
    } else if (result instanceof double[] y) {
      apply(op, (double[]) a, y, count);
    } else if (a instanceof float[] x) {
      Comparisons.compare(op, x, (float[]) b, (int[]) result, count);
    } else {
      Comparisons.compare(op, (double[]) a, (double[]) b, (int[]) result, count);
    }
  }

  private static void reinterpret(Object from, Object to, int count) {
    if (from instanceof float[] x) {
      Tiles.copyBits(x, (int[]) to, count);
    } else if (from instanceof double[] x) {
      Tiles.copyBits(x, (long[]) to, count);
    } else if (from instanceof int[] x) {
      Tiles.copyBits(x, (float[]) to, count);
    } else {
      Tiles.copyBits((long[]) from, (double[]) to, count);
    }
  }

  private void apply(Op op, float[] x, float[] second, float[] y, int count) {
    switch (op) {
      case EXP -> floats().exp(x, y, count);
      case TANH -> floats().tanh(x, y, count);
      case LOG, LOG_OF_NORMAL -> floats().log(x, y, count);
      case SIN, SIN_OF_ACUTE, COS -> floats().wave(op, x, y, count);
      default -> {
        wide = wide == null ? new double[3][length] : wide;
        Tiles.widen(x, wide[0], count);
        if (op == Op.POW) {
          Tiles.widen(second, wide[1], count);
          doubles().powOfFloats(wide[0], wide[1], wide[2], count);
        } else {
          apply(op, wide[0], wide[2], count);
        }
        Tiles.narrow(wide[2], y, count);
      }
    }
  }

  private void apply(Op op, double[] x, double[] y, int count) {
    switch (op) {
      case EXP -> doubles().exp(x, y, count);
      case EXPM1 -> doubles().expm1(x, y, count);
      case TANH -> doubles().tanh(x, y, count);
      case LOG, LOG_OF_NORMAL -> doubles().log(x, y, count);
      case LOG1P -> doubles().log1p(x, y, count);
      case SIN, SIN_OF_ACUTE, COS -> doubles().wave(op, x, y, count);
      case ERF, ERFC -> doubles().errorFunction(op, x, y, count);
      default -> throw new AssertionError(op);
    }
  }
}
