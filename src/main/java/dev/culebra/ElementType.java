package dev.culebra;

/**
 * An element type at run time, such as {@link F64#TYPE}. There is one instance for each type, and
 * any thread may use it.
 *
 * @param <T> the marker type
 */
public final class ElementType<T extends Element> {
  private final ElementKind kind;
  private final int byteSize;

  ElementType(ElementKind kind) {
    this.kind = kind;
    this.byteSize = kind.byteSize();
  }

  /** {@return the real type of the same precision: {@code F64} for both it and {@code C128}} */
  @SuppressWarnings("unchecked") // Numeric is sealed, so these are the only pairs
  public static <R extends Real<R>> ElementType<R> realOf(ElementType<? extends Numeric<R>> type) {
    boolean single = type.kind == ElementKind.F32 || type.kind == ElementKind.C64;
    return (ElementType<R>) (single ? F32.TYPE : F64.TYPE);
  }

  /** {@return this type as an enum constant} */
  public ElementKind kind() {
    return kind;
  }

  /** {@return the size of one element} */
  public int byteSize() {
    return byteSize;
  }

  @Override
  public String toString() {
    return kind.name();
  }
}
