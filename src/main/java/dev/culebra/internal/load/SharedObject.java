package dev.culebra.internal.load;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Set;

/**
 * An open shared library. It stays open: vendors' libraries do not survive being unloaded.
 *
 * @param misfits the functions that must not be called through the bindings
 */
@SuppressWarnings("restricted")
record SharedObject(SymbolLookup symbols, String description, Set<String> misfits) {
  private static final int RTLD_NOW = 2;

  SharedObject(SymbolLookup symbols, String description) {
    this(symbols, description, Set.of());
  }

  /** The system's loader refused a file; the message is the loader's own. */
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    Refused(String reason) {
      super(reason);
    }
  }

  /** Opens a file, given by its path or by a bare name for the system's loader to find. */
  static SymbolLookup open(String file) throws Refused {
    NativeAccess.require();
    try {
      return LoaderLock.holding(
          () -> {
            if (Platform.LINUX) {
              bindEagerly(file);
            }
            return SymbolLookup.libraryLookup(file, Arena.global());
          });
    } catch (IllegalArgumentException e) {
      throw new Refused(file + " cannot be opened");
    }
  }

  static DeviceUnavailableException unavailable(String what, List<String> tried, String advice) {
    return new DeviceUnavailableException(
        what + " Tried:\n  " + String.join("\n  ", tried) + "\n" + advice);
  }

  /** Calls a function of the form {@code char *f(void)}. */
  static String callForText(MemorySegment function) {
    return text(callForPointer(function));
  }

  /** Calls {@code int f(void)}. Both results share a register, and a new shape is slow to link. */
  static int callForInt(MemorySegment function) {
    return (int) callForPointer(function).address();
  }

  private static MemorySegment callForPointer(MemorySegment function) {
    try {
      MethodHandle handle =
          Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.of(ADDRESS));
      return (MemorySegment) handle.invokeExact();
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }

  /**
   * The JDK binds lazily, so a symbol that a dependency lacks would end the process at its first
   * call; and it drops the loader's reason for a failure.
   */
  private static void bindEagerly(String file) throws Refused {
    MethodHandle dlopen = libc("dlopen", FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_INT));
    MethodHandle dlerror = libc("dlerror", FunctionDescriptor.of(ADDRESS));
    String reason = "";
    try (Arena arena = Arena.ofConfined()) {
      // Linking a call for the first time can make the JVM use the loader, which clears the error.
      for (int attempt = 0; attempt < 2 && reason.isEmpty(); attempt++) {
        MemorySegment handle =
            (MemorySegment) dlopen.invokeExact(arena.allocateFrom(file), RTLD_NOW);
        if (handle.address() != 0) {
          return;
        }
        reason = text((MemorySegment) dlerror.invokeExact());
      }
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
    throw new Refused(reason.contains(file) ? reason : file + ": " + reason);
  }

  private static MethodHandle libc(String name, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().find(name).orElseThrow(), descriptor);
  }

  private static String text(MemorySegment pointer) {
    return pointer.address() == 0 ? "" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
  }
}
