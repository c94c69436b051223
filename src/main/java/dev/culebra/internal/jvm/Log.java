package dev.culebra.internal.jvm;

/**
 * The library's one logger. Starting the logging system is slow, so it waits for the first line.
 */
public final class Log {
  public static final System.Logger LOGGER = System.getLogger("dev.culebra");

  private Log() {}
}
