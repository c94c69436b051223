package dev.culebra.internal.blas;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A routine's alpha or beta: a value, or the address of one on the device. */
public final class Coefficient {
  public @Nullable MemorySegment address;
  public double re;
  public double im;

  /** Whether it has no imaginary part; on the device, whether it is stored without one. */
  public boolean real;

  public void set(double re, double im) {
    this.address = null;
    this.re = re;
    this.im = im;
    this.real = im == 0;
  }

  public void set(MemorySegment address, boolean real) {
    this.address = address;
    this.real = real;
  }

  void set(Coefficient other) {
    set(other.re, other.im);
    address = other.address;
    real = other.real;
  }

  public boolean isOnDevice() {
    return address != null;
  }

  /** {@return whether the host knows it to be {@code value}} */
  public boolean is(double value) {
    return address == null && re == value && im == 0;
  }
}
