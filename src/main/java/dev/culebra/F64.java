package dev.culebra;

/** Java's {@code double}. */
public final class F64 implements Real<F64>, CarriedBy<double[]> {
  /** This type at run time. */
  public static final ElementType<F64> TYPE = new ElementType<>(ElementKind.F64);

  private F64() {}
}
