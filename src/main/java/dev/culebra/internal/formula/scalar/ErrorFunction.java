package dev.culebra.internal.formula.scalar;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** The C library's {@code erf} and {@code erfc}, which Java lacks. */
final class ErrorFunction {
  private static final MethodHandle ERF = find("erf");
  private static final MethodHandle ERFC = find("erfc");

  private ErrorFunction() {}

  static double of(double x, boolean complement) {
    try {
      return complement ? (double) ERFC.invokeExact(x) : (double) ERF.invokeExact(x);
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  @SuppressWarnings("restricted")
  private static MethodHandle find(String name) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().find(name).orElseThrow(),
        FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE),
        Linker.Option.critical(false));
  }
}
