package dev.culebra;

/** A signed 8-bit integer, as Java's {@code byte}. */
public final class I8 implements Integral, CarriedBy<byte[]> {
  /** This type at run time. */
  public static final ElementType<I8> TYPE = new ElementType<>(ElementKind.I8);

  private I8() {}
}
