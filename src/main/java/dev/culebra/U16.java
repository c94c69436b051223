package dev.culebra;

/** An unsigned 16-bit integer. Its bits travel in a Java {@code short}. */
public final class U16 implements Integral, CarriedBy<short[]> {
  /** This type at run time. */
  public static final ElementType<U16> TYPE = new ElementType<>(ElementKind.U16);

  private U16() {}
}
