package dev.culebra.internal.load;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Makes the C library's {@code exit} flush its files and end the process, and do nothing else. */
public final class QuickExit {
  private static boolean armed;

  private QuickExit() {}

  /** It does nothing without glibc's {@code on_exit}, which alone passes a handler the status. */
  @SuppressWarnings("restricted")
  public static synchronized void arm() {
    Linker linker = Linker.nativeLinker();
    SymbolLookup libc = linker.defaultLookup();
    if (armed || libc.find("on_exit").isEmpty()) {
      return;
    }
    armed = true;
    MethodHandle onExit =
        linker.downcallHandle(
            libc.find("on_exit").orElseThrow(), FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
    MethodHandle atExit =
        linker.downcallHandle(
            libc.find("__cxa_atexit").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));
    MemorySegment none = MemorySegment.NULL;
    try {
      // Handlers run newest first: fflush(NULL), then _exit(status).
      int _ = (int) onExit.invokeExact(libc.find("_exit").orElseThrow(), none);
      int _ = (int) atExit.invokeExact(libc.find("fflush").orElseThrow(), none, none);
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }
}
