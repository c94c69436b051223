package dev.culebra;

/** Java's {@code float}. */
public final class F32 implements Real<F32>, CarriedBy<float[]> {
  /** This type at run time. */
  public static final ElementType<F32> TYPE = new ElementType<>(ElementKind.F32);

  private F32() {}
}
