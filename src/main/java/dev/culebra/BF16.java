package dev.culebra;

/** A bfloat16: the upper half of a float. Its bits travel in a Java {@code short}. */
public final class BF16 implements CarriedBy<short[]> {
  /** This type at run time. */
  public static final ElementType<BF16> TYPE = new ElementType<>(ElementKind.BF16);

  private BF16() {}
}
