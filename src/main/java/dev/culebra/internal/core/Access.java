package dev.culebra.internal.core;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.PinnedBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;

/** Reaches the parts of the public types that users must not: Java has no friend packages. */
public abstract class Access {
  static final Access ROOT = load();

  protected Access() {}

  private static Access load() {
    try {
      Constructor<?> constructor = Class.forName("dev.culebra.RootAccess").getDeclaredConstructor();
      constructor.setAccessible(true);
      return (Access) constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("dev.culebra.RootAccess is missing", e);
    }
  }

  /** {@return a family's routines for a stream} Their constructors are not public. */
  public static <R> R routines(Class<R> family, DeviceStream stream) {
    try {
      Constructor<R> constructor = family.getDeclaredConstructor(DeviceStream.class);
      constructor.setAccessible(true);
      return constructor.newInstance(stream);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make " + family, e);
    }
  }

  protected abstract StreamCore core(DeviceStream stream);

  protected abstract Allocation allocation(DeviceArray<?> view);

  protected abstract Allocation.Pinned allocation(PinnedBuffer<?> buffer);

  protected abstract Object layout(DeviceArray<?> array);

  protected abstract <T extends Element> DeviceArray<T> view(DeviceArray<T> array, Object layout);

  protected abstract MemorySegment address(DeviceArray<?> view);

  protected abstract <T extends Element> DeviceBuffer<T> buffer(
      Backing backing, ElementType<T> type, long length);
}
