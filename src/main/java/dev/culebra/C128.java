package dev.culebra;

/** A complex number of two doubles. */
public final class C128 implements Complex<F64>, CarriedBy<double[]> {
  /** This type at run time. */
  public static final ElementType<C128> TYPE = new ElementType<>(ElementKind.C128);

  private C128() {}
}
