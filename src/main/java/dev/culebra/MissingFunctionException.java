package dev.culebra;

/**
 * The installed version of a vendor's library lacks a function, or has it with other parameters.
 * The device stays usable.
 */
public final class MissingFunctionException extends CulebraException {
  private static final long serialVersionUID = 1;

  private final String function;

  /** Makes an exception for {@code function}; {@code library} gives the file and its version. */
  public MissingFunctionException(String function, String library) {
    super(function + " is not in " + library);
    this.function = function;
  }

  /** {@return the function's C name} */
  public String function() {
    return function;
  }
}
