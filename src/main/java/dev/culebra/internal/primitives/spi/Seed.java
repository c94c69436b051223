package dev.culebra.internal.primitives.spi;

/**
 * The initial value of a scan.
 *
 * @param address where it will be on the device when the scan runs, or 0 if it is in {@code bits}
 * @param exclusive whether each output leaves out its own input
 */
public record Seed(boolean isPresent, long address, long bits, boolean exclusive) {
  /** That of an inclusive scan which starts from its first element. */
  public static final Seed NONE = new Seed(false, 0, 0, false);
}
