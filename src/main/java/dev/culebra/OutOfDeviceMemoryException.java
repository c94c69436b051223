package dev.culebra;

/** An allocation did not fit. The device stays usable: close something and try again. */
public final class OutOfDeviceMemoryException extends CulebraException {
  private static final long serialVersionUID = 1;

  private final long requestedBytes;
  private final MemoryUsage usage;

  /** Makes an exception for an allocation on the named device. */
  public OutOfDeviceMemoryException(String device, long requestedBytes, MemoryUsage usage) {
    super(
        (requestedBytes == 0
                ? "a vendor's library finds no memory for itself"
                : "cannot allocate " + requestedBytes + " bytes")
            + " on "
            + device
            + ": "
            + usage);
    this.requestedBytes = requestedBytes;
    this.usage = usage;
  }

  /** {@return the size of the allocation that failed, or 0 if a vendor's library made it} */
  public long requestedBytes() {
    return requestedBytes;
  }

  /** {@return the device's memory at the time} */
  public MemoryUsage usage() {
    return usage;
  }
}
