package dev.culebra;

/** An unsigned 64-bit integer. Its bits travel in a Java {@code long}. */
public final class U64 implements Integral, CarriedBy<long[]> {
  /** This type at run time. */
  public static final ElementType<U64> TYPE = new ElementType<>(ElementKind.U64);

  private U64() {}
}
