package dev.culebra.io;

import java.io.IOException;

/**
 * A NumPy or SciPy file that is invalid, or does not hold what was asked for. The message names the
 * file and the cause.
 */
public final class NpyException extends IOException {
  private static final long serialVersionUID = 1;

  NpyException(Object file, String cause) {
    super(file + ": " + cause);
  }
}
