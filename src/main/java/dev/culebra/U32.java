package dev.culebra;

/** An unsigned 32-bit integer. Its bits travel in a Java {@code int}. */
public final class U32 implements Integral, CarriedBy<int[]> {
  /** This type at run time. */
  public static final ElementType<U32> TYPE = new ElementType<>(ElementKind.U32);

  private U32() {}
}
