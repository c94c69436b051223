package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import dev.culebra.MissingFunctionException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * What the generated bindings call to link a function. They do so in static initialisers, which
 * must not fail; so a function that cannot be linked gets a handle that throws when it is called.
 */
public final class Downcalls {
  private Downcalls() {}

  /** {@return the function's address, or NULL if the function or its library is missing} */
  public static MemorySegment address(NativeLibrary library, String function) {
    try {
      return library.lookup().find(function).orElse(MemorySegment.NULL);
    } catch (DeviceUnavailableException reportedByEachCall) {
      return MemorySegment.NULL;
    }
  }

  /** {@return a handle that calls the function, or throws why it cannot} */
  @SuppressWarnings("restricted")
  public static MethodHandle handle(
      NativeLibrary library, String function, FunctionDescriptor descriptor) {
    MemorySegment address = address(library, function);
    return address.address() == 0
        ? failing(library, function, descriptor.toMethodType())
        : Linker.nativeLinker().downcallHandle(address, descriptor);
  }

  /** Throws {@code failure} as it is, if it is unchecked; a downcall throws nothing else. */
  public static AssertionError rethrow(Throwable failure) {
    return switch (failure) {
      case RuntimeException unchecked -> throw unchecked;
      case Error error -> throw error;
      default -> new AssertionError(failure);
    };
  }

  private static MethodHandle failing(NativeLibrary library, String function, MethodType type) {
    try {
      MethodType failType = MethodType.methodType(Object.class, NativeLibrary.class, String.class);
      MethodHandle fail = MethodHandles.lookup().findStatic(Downcalls.class, "fail", failType);
      MethodHandle bound = MethodHandles.insertArguments(fail, 0, library, function);
      return MethodHandles.dropArguments(bound, 0, type.parameterList()).asType(type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(function, e);
    }
  }

  @SuppressWarnings({"UnusedMethod", "DoNotCallSuggester"}) // called through a method handle
  private static Object fail(NativeLibrary library, String function) {
    String form =
        library.refuses(function)
            ? " with the parameters that are bound, which are those of the next major version"
            : "";
    throw new MissingFunctionException(function, library.describe() + form);
  }
}
