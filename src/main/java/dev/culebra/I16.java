package dev.culebra;

/** A signed 16-bit integer, as Java's {@code short}. */
public final class I16 implements Integral, CarriedBy<short[]> {
  /** This type at run time. */
  public static final ElementType<I16> TYPE = new ElementType<>(ElementKind.I16);

  private I16() {}
}
