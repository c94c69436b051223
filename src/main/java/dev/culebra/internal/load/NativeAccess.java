package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.MemorySegment;

/** Whether the JVM lets us call native code. */
public final class NativeAccess {
  private NativeAccess() {}

  /** Fails here, with the flag to add, and not later in some class's initialiser. */
  @SuppressWarnings("restricted")
  public static void require() {
    try {
      MemorySegment _ = MemorySegment.NULL.reinterpret(0);
    } catch (IllegalCallerException e) {
      Module module = NativeAccess.class.getModule();
      throw new DeviceUnavailableException(
          "This JVM denies Culebra native access. Start it with --enable-native-access="
              + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
    }
  }
}
