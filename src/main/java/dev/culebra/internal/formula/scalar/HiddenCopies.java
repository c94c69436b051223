package dev.culebra.internal.formula.scalar;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Objects;

/**
 * Copies of a template class, each with its own constant, which the JIT then compiles as if the
 * code had been written out for it. A template may hold no lambda and no nested class.
 */
public final class HiddenCopies {
  private HiddenCopies() {}

  /**
   * {@return an instance of a new copy of a class in the caller's package} Unused, it is unloaded.
   */
  public static <T> T make(
      MethodHandles.Lookup caller, String template, Class<T> base, Object constant) {
    try (InputStream bytes = caller.lookupClass().getResourceAsStream(template + ".class")) {
      Constructor<? extends T> constructor =
          caller
              .defineHiddenClassWithClassData(
                  Objects.requireNonNull(bytes).readAllBytes(), constant, true)
              .lookupClass()
              .asSubclass(base)
              .getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot copy the class " + template, e);
    }
  }

  /** {@return the constant of the copy that asks} */
  public static <T> T constant(MethodHandles.Lookup copy, Class<T> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
