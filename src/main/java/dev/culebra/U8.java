package dev.culebra;

/** An unsigned 8-bit integer. Its bits travel in a Java {@code byte}. */
public final class U8 implements Integral, CarriedBy<byte[]> {
  /** This type at run time. */
  public static final ElementType<U8> TYPE = new ElementType<>(ElementKind.U8);

  private U8() {}
}
