package dev.culebra.io;

import java.io.IOException;

/** Input that is not valid Matrix Market, or is too large to read. The message names the cause. */
public final class MatrixMarketException extends IOException {
  private static final long serialVersionUID = 1;

  private final long line;

  MatrixMarketException(long line, String cause) {
    super("line " + line + ": " + cause);
    this.line = line;
  }

  /** {@return the line at which reading stopped, counted from 1} */
  public long line() {
    return line;
  }
}
