package dev.culebra;

/** A function of a vendor's library returned an error. */
public sealed class VendorException extends CulebraException permits DeviceFaultException {
  private static final long serialVersionUID = 1;

  private final String function;
  private final String status;

  /** Makes an exception from the C function, the name of its status and the vendor's message. */
  public VendorException(String function, String status, String message) {
    super(function + " failed with " + status + ": " + message);
    this.function = function;
    this.status = status;
  }

  /** {@return the C function that reported the error} */
  public String function() {
    return function;
  }

  /** {@return the vendor's name for the error, such as {@code cudaErrorInvalidValue}} */
  public String status() {
    return status;
  }
}
