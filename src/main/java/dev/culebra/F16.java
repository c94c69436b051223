package dev.culebra;

/** An IEEE half-precision number. Its bits travel in a Java {@code short}. */
public final class F16 implements CarriedBy<short[]> {
  /** This type at run time. */
  public static final ElementType<F16> TYPE = new ElementType<>(ElementKind.F16);

  private F16() {}
}
