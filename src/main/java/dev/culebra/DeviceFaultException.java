package dev.culebra;

/**
 * A kernel faulted, and the vendor's runtime has given up the GPU until the process restarts. Every
 * later call on that GPU throws this too, except {@code close}. Work is asynchronous, so {@link
 * #function()} is the call that noticed the fault, not the one that caused it.
 */
public final class DeviceFaultException extends VendorException {
  private static final long serialVersionUID = 1;

  /** Makes an exception from the C function, the name of its status and the vendor's message. */
  public DeviceFaultException(String function, String status, String message) {
    super(
        function,
        status,
        message + ". A kernel fault has killed this GPU's context until the process restarts");
  }
}
