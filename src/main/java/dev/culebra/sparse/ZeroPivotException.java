package dev.culebra.sparse;

import dev.culebra.CulebraException;
import java.util.Locale;

/**
 * A factorisation or a triangular solver met a pivot that it cannot use. The device stays usable.
 */
public final class ZeroPivotException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** Why a pivot cannot be used. */
  public enum Kind {
    /**
     * The matrix stores no diagonal entry in that row; in a complete LU, no entry that could be its
     * pivot. These are looked for first.
     */
    STRUCTURAL,
    /** The pivot is zero or not finite; in IC(0) and Cholesky, also if it is negative. */
    NUMERICAL
  }

  private final long row;
  private final Kind kind;

  /** Makes an exception for a row, counted from 0; {@code detail} says what met it. */
  public ZeroPivotException(long row, Kind kind, String detail) {
    super(
        kind.name().toLowerCase(Locale.ROOT)
            + " zero pivot in row "
            + row
            + " (counted from 0) of "
            + detail);
    this.row = row;
    this.kind = kind;
  }

  /** {@return the first row with this kind of pivot, counted from 0} */
  public long row() {
    return row;
  }

  /** {@return why the pivot cannot be used} */
  public Kind kind() {
    return kind;
  }
}
