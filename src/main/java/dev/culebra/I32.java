package dev.culebra;

/** A signed 32-bit integer, as Java's {@code int}. */
public final class I32 implements Integral, CarriedBy<int[]> {
  /** This type at run time. */
  public static final ElementType<I32> TYPE = new ElementType<>(ElementKind.I32);

  private I32() {}
}
