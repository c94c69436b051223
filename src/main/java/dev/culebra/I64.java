package dev.culebra;

/** A signed 64-bit integer, as Java's {@code long}. */
public final class I64 implements Integral, CarriedBy<long[]> {
  /** This type at run time. */
  public static final ElementType<I64> TYPE = new ElementType<>(ElementKind.I64);

  private I64() {}
}
