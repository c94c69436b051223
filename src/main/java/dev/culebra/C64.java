package dev.culebra;

/** A complex number of two floats. */
public final class C64 implements Complex<F32>, CarriedBy<float[]> {
  /** This type at run time. */
  public static final ElementType<C64> TYPE = new ElementType<>(ElementKind.C64);

  private C64() {}
}
