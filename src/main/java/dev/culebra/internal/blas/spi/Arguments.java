package dev.culebra.internal.blas.spi;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.step.Coefficient;
import java.lang.foreign.MemorySegment;

/**
 * The arguments of any {@link Routine}, under the reference BLAS's names. A stream fills in the
 * same object for each call. A back end gets only operands that are not empty, and that BLAS has a
 * form for.
 */
public final class Arguments {
  public final Coefficient alpha = new Coefficient();
  public final Coefficient beta = new Coefficient();
  public final Operand a = new Operand();
  public final Operand b = new Operand();
  public final Operand c = new Operand();
  public final Operand x = new Operand();
  public final Operand y = new Operand();

  public Precision precision;
  public boolean hasBeta;
  public long m;
  public long n;
  public long k;

  /** A general band's diagonals on each side, as stored. A triangular band has {@code k}. */
  public long below;

  public long above;

  /** Which triangle of the stored array holds the matrix. */
  public boolean upper;

  public boolean unit;
  public boolean left;
  public boolean batched;
  public long count = 1;

  /** Where a reduction writes, a rotation's parameters are, or a factorisation reports. */
  public MemorySegment result = MemorySegment.NULL;

  public boolean resultOnDevice;

  public Arguments(Precision precision) {
    this.precision = precision;
  }

  public void shape(long m, long n, long k) {
    this.m = m;
    this.n = n;
    this.k = k;
  }

  public void clear() {
    alpha.set(1, 0);
    beta.set(0, 0);
    a.clear();
    b.clear();
    c.clear();
    x.clear();
    y.clear();
    hasBeta = false;
    batched = false;
    count = 1;
    resultOnDevice = false;
  }

  public Arguments copy() {
    Arguments copy = new Arguments(precision);
    copy.alpha.set(alpha);
    copy.beta.set(beta);
    copy.a.set(a);
    copy.b.set(b);
    copy.c.set(c);
    copy.x.set(x);
    copy.y.set(y);
    copy.hasBeta = hasBeta;
    copy.shape(m, n, k);
    copy.below = below;
    copy.above = above;
    copy.upper = upper;
    copy.unit = unit;
    copy.left = left;
    copy.batched = batched;
    copy.count = count;
    copy.result = result;
    copy.resultOnDevice = resultOnDevice;
    return copy;
  }
}
