package dev.culebra.internal.step;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceScalar;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.RealValue;
import dev.culebra.Scalar;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A routine's alpha or beta: a value, or the address of one on the device. It is mutable, so that a
 * call need make no garbage.
 */
public final class Coefficient {
  public @Nullable MemorySegment address;
  public double re;
  public double im;

  /** Whether it has no imaginary part; on the device, whether it is stored without one. */
  public boolean real;

  public static Coefficient of(Num value) {
    Coefficient coefficient = new Coefficient();
    coefficient.set(value.re(), value.im());
    return coefficient;
  }

  public void set(double re, double im) {
    this.address = null;
    this.re = re;
    this.im = im;
    this.real = im == 0;
  }

  public void set(Coefficient other) {
    set(other.re, other.im);
    address = other.address;
    real = other.real;
  }

  /** Takes a user's scalar, through the gate. One on the device may be real for complex data. */
  public Coefficient load(Call call, Scalar<?> value, ElementType<?> type) {
    Precision precision = Precision.of(type);
    if (value instanceof DeviceScalar<?> onDevice) {
      Precision stored = Precision.of(onDevice.type());
      if (stored != precision.real()) {
        Checks.type(onDevice, type);
      }
      address = call.read(onDevice);
      real = !stored.isComplex();
    } else if (value instanceof ComplexValue complex) {
      set(complex.re(), precision.isComplex() ? complex.im() : 0);
    } else {
      set(((RealValue) value).value(), 0);
    }
    return this;
  }

  public boolean isOnDevice() {
    return address != null;
  }

  /** {@return whether the host knows it to be {@code value}} */
  public boolean is(double value) {
    return address == null && re == value && im == 0;
  }

  /** {@return whether it is on the device, among some bytes} */
  public boolean liesIn(long start, long byteSize) {
    return address != null && address.address() >= start && address.address() < start + byteSize;
  }

  /** Moves one that is on the device to scratch memory, where a routine cannot overwrite it. */
  public void replaceByCopy(Call call, Precision precision, boolean conjugate) {
    ElementKind kind = (real ? precision.real() : precision).kind();
    Strided stored = Strided.packed(kind, Objects.requireNonNull(address).address(), 1, 1);
    address = Moves.copyOf(call, stored.conjugatedIf(conjugate)).pointer();
  }

  /** {@return the value as the precision holds it} Only the host can read one on the device. */
  public Num get(Precision precision) {
    if (address != null) {
      return new Values(address.address(), real ? precision.real() : precision).get(0);
    }
    return precision.isSingle() ? new Num((float) re, (float) im) : new Num(re, im);
  }
}
