package dev.culebra.internal.element;

import java.lang.foreign.MemorySegment;

/** The host's memory, as Java code reads and writes it. */
@SuppressWarnings("restricted")
public final class HostMemory {
  /**
   * All of memory, where an offset is an address. Only for addresses that came through the gate.
   */
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private HostMemory() {}
}
