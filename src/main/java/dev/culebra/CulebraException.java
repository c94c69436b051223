package dev.culebra;

/** A failure of a device or of a vendor's library, as opposed to a wrong argument. */
public class CulebraException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes an exception that says what failed. */
  public CulebraException(String message) {
    super(message);
  }

  /** Makes an exception that says what failed, and why. */
  public CulebraException(String message, Throwable cause) {
    super(message, cause);
  }
}
