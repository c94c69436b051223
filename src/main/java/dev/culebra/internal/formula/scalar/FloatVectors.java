package dev.culebra.internal.formula.scalar;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The same arithmetic, and so the same bits, in the Vector API. That keeps a float's bits in its
 * register, so each function is one loop. The loops share no helper, since a vector that crosses a
 * call is boxed. Only a JVM that has the module may load this class.
 */
final class FloatVectors extends FloatFunctions {
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

  private FloatVectors(int length) {
    super(length);
  }

  static FloatFunctions of(int length) {
    return new FloatVectors(length);
  }

  @Override
  void exp(float[] x, float[] y, int count) {
    if (count % FLOATS.length() != 0) {
      super.exp(x, y, count);
      return;
    }
    for (int i = 0; i < count; i += FLOATS.length()) {
      FloatVector given = FloatVector.fromArray(FLOATS, x, i);
      FloatVector v =
          given.blend(-105, given.lt(-105)).blend(89, given.compare(VectorOperators.GT, 89));
      FloatVector n = v.mul(LOG2_OF_E).add(ROUNDER).sub(ROUNDER);
      FloatVector half = n.mul(0.5f).sub(0.25f).add(BIASED);
      FloatVector r = v.sub(n.mul(LOG_OF_2_HIGH)).sub(n.mul(LOG_OF_2_LOW));
      FloatVector z = r.mul(r);
      FloatVector high = r.mul(EXP_5).add(EXP_4).add(z.mul(EXP_6));
      FloatVector near = r.add(z.mul(r.mul(EXP_3).add(0.5f).add(z.mul(high)))).add(1);
      FloatVector scale =
          half.viewAsIntegralLanes()
              .lanewise(VectorOperators.LSHL, FRACTION_BITS)
              .viewAsFloatingLanes();
      near.mul(n.sub(half.sub(BIASED).mul(2)).add(1)).mul(scale).mul(scale).intoArray(y, i);
    }
  }

  @Override
  void tanh(float[] x, float[] y, int count) {
    if (count % FLOATS.length() != 0) {
      super.tanh(x, y, count);
      return;
    }
    for (int i = 0; i < count; i += FLOATS.length()) {
      FloatVector given = FloatVector.fromArray(FLOATS, x, i);
      FloatVector size = given.abs();
      FloatVector v = size.blend(10, size.compare(VectorOperators.GT, 10)).mul(2);
      FloatVector biased = v.mul(LOG2_OF_E).add(BIASED);
      FloatVector n = biased.sub(BIASED);
      FloatVector r = v.sub(n.mul(LOG_OF_2_HIGH)).sub(n.mul(LOG_OF_2_LOW));
      FloatVector z = r.mul(r);
      FloatVector high = r.mul(EXP_5).add(EXP_4).add(z.mul(EXP_6));
      FloatVector near = r.add(z.mul(r.mul(EXP_3).add(0.5f).add(z.mul(high))));
      FloatVector scale =
          biased
              .viewAsIntegralLanes()
              .lanewise(VectorOperators.LSHL, FRACTION_BITS)
              .viewAsFloatingLanes();
      FloatVector excess = near.mul(scale).add(scale.sub(1));
      IntVector sign = given.viewAsIntegralLanes().and(Integer.MIN_VALUE);
      excess
          .div(excess.add(2))
          .viewAsIntegralLanes()
          .or(sign)
          .viewAsFloatingLanes()
          .intoArray(y, i);
    }
  }

  @Override
  void log(float[] x, float[] y, int count) {
    boolean isUsual = count % FLOATS.length() == 0;
    for (int i = 0; isUsual && i < count; i += FLOATS.length()) {
      IntVector bits = FloatVector.fromArray(FLOATS, x, i).viewAsIntegralLanes();
      isUsual = !bits.lt(LEAST_NORMAL).or(bits.compare(VectorOperators.GT, GREATEST)).anyTrue();
      IntVector n = bits.sub(ROOT_OF_HALF).lanewise(VectorOperators.ASHR, FRACTION_BITS);
      FloatVector exponent =
          n.add(Float.floatToRawIntBits(ROUNDER)).viewAsFloatingLanes().sub(ROUNDER);
      FloatVector f =
          bits.sub(n.lanewise(VectorOperators.LSHL, FRACTION_BITS)).viewAsFloatingLanes().sub(1);
      FloatVector s = f.div(f.add(2));
      FloatVector z = s.mul(s);
      FloatVector rest = s.mul(f.sub(z.mul(z.mul(z.mul(LOG_7).add(LOG_5)).add(LOG_3))));
      exponent.mul(LOG_OF_2_HIGH).add(f.sub(rest.sub(exponent.mul(LOG_OF_2_LOW)))).intoArray(y, i);
    }
    if (!isUsual) {
      super.log(x, y, count);
    }
  }
}
