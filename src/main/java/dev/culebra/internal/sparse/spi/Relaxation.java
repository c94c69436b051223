package dev.culebra.internal.sparse.spi;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/**
 * For some rows of a matrix, out = base + weight scale (b − a x): a product, a residual, a step of
 * Jacobi's method or of a substitution. Any operand but out may be {@code NONE}; base, b and x then
 * count as 0, and scale as 1. No row may read from x what another writes.
 *
 * @param places where each row's element of out, base and b is; scale goes by the row itself
 */
public record Relaxation(
    Compressed a,
    long firstRow,
    long rows,
    Indices places,
    Values base,
    double weight,
    Values scale,
    Values b,
    Values x,
    Values out) {
  public static Relaxation of(
      Compressed a, Values base, double weight, Values scale, Values b, Values x, Values out) {
    return new Relaxation(a, 0, a.rows(), Indices.NONE, base, weight, scale, b, x, out);
  }

  /** {@return out = base + a x} */
  public static Relaxation product(Compressed a, Values base, Values x, Values out) {
    return of(a, base, -1, Values.NONE, Values.NONE, x, out);
  }

  /** {@return out = scale (b − a x)} */
  public static Relaxation residual(Compressed a, Values scale, Values b, Values x, Values out) {
    return of(a, Values.NONE, 1, scale, b, x, out);
  }

  public Relaxation onRows(long first, long end, Indices order) {
    return new Relaxation(a, first, end - first, order, base, weight, scale, b, x, out);
  }
}
