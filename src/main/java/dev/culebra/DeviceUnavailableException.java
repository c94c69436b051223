package dev.culebra;

/**
 * A device, or a library that it needs, cannot be opened. The message lists what was tried and says
 * what to install.
 */
public final class DeviceUnavailableException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** Makes an exception that lists what was tried. */
  public DeviceUnavailableException(String message) {
    super(message);
  }
}
