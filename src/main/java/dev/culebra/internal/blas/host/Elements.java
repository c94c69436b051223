package dev.culebra.internal.blas.host;

import static dev.culebra.internal.host.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.internal.Precision;
import dev.culebra.internal.blas.Coefficient;
import dev.culebra.internal.blas.Operand;

/** Reads and writes elements of any precision by their address. */
final class Elements {
  private Elements() {}

  static double re(Precision p, long address) {
    return p.isSingle() ? ALL.get(JAVA_FLOAT, address) : ALL.get(JAVA_DOUBLE, address);
  }

  static double im(Precision p, long address) {
    return p.isComplex() ? re(p, address + p.byteSize() / 2) : 0;
  }

  /** {@return the imaginary part of an operand's element, as the operand is seen} */
  static double im(Precision p, long address, Operand operand) {
    return operand.conjugated ? -im(p, address) : im(p, address);
  }

  static double re(Precision p, Coefficient value) {
    return value.address != null ? re(p, value.address.address()) : rounded(p, value.re);
  }

  static double im(Precision p, Coefficient value) {
    if (value.real) {
      return 0;
    }
    return value.address != null ? im(p, value.address.address()) : rounded(p, value.im);
  }

  private static double rounded(Precision p, double value) {
    return p.isSingle() ? (float) value : value;
  }

  static void set(Precision p, long address, double re, double im) {
    setPart(p, address, re);
    if (p.isComplex()) {
      setPart(p, address + p.byteSize() / 2, im);
    }
  }

  private static void setPart(Precision p, long address, double value) {
    if (p.isSingle()) {
      ALL.set(JAVA_FLOAT, address, (float) value);
    } else {
      ALL.set(JAVA_DOUBLE, address, value);
    }
  }

  /** A real factor scales each part, so that an infinite part does not make the other one NaN. */
  static double productRe(double factorRe, double factorIm, double re, double im) {
    return factorIm == 0 ? factorRe * re : factorRe * re - factorIm * im;
  }

  static double productIm(double factorRe, double factorIm, double re, double im) {
    return factorIm == 0 ? factorRe * im : factorRe * im + factorIm * re;
  }
}
