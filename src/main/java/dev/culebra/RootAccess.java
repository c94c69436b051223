package dev.culebra;

import dev.culebra.internal.core.Access;
import dev.culebra.internal.core.Allocation;
import dev.culebra.internal.core.Backing;
import dev.culebra.internal.core.StreamCore;
import dev.culebra.internal.view.Region;
import java.lang.foreign.MemorySegment;

/** This package's side of {@link Access}. */
final class RootAccess extends Access {
  @Override
  protected StreamCore core(DeviceStream stream) {
    return stream.core;
  }

  @Override
  protected Allocation allocation(DeviceArray<?> view) {
    return view.allocation;
  }

  @Override
  protected Allocation.Pinned allocation(PinnedBuffer<?> buffer) {
    return buffer.allocation;
  }

  @Override
  protected MemorySegment address(DeviceArray<?> view) {
    return view.lowest;
  }

  @Override
  protected <T extends Element> DeviceBuffer<T> buffer(
      Backing backing, ElementType<T> type, long length) {
    return new DeviceBuffer<>(backing, type, backing.allocation().address(), length);
  }

  @Override
  protected Object layout(DeviceArray<?> array) {
    return array.region();
  }

  @Override
  protected <T extends Element> DeviceArray<T> view(DeviceArray<T> array, Object layout) {
    return array.view((Region) layout);
  }
}
