package dev.culebra;

/** C++ source did not compile. The message holds the compiler's own. */
public final class CompilationException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** Makes an exception for the named unit, from the compiler's output. */
  public CompilationException(String unit, String log) {
    super(unit + " did not compile:\n" + log.strip());
  }
}
