package dev.culebra.internal.gpu;

import dev.culebra.DeviceFaultException;
import dev.culebra.VendorException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Turns one GPU's statuses into exceptions, and remembers a fault for the rest of the process. */
public final class GpuStatus {
  private static final Map<String, AtomicReference<@Nullable Fault>> FAULTS =
      new ConcurrentHashMap<>();

  private final GpuRuntime runtime;
  private final AtomicReference<@Nullable Fault> fault;

  private record Fault(String function, String status, String message) {
    DeviceFaultException exception() {
      return new DeviceFaultException(function, status, message);
    }
  }

  public GpuStatus(GpuRuntime runtime, String deviceId) {
    this.runtime = runtime;
    this.fault = FAULTS.computeIfAbsent(deviceId, _ -> new AtomicReference<@Nullable Fault>());
  }

  /** Checks a runtime function, named without its prefix. */
  public void check(int status, String function) {
    if (status != 0) {
      throw runtimeFailure(status, runtime.name() + function);
    }
  }

  /** Checks a function that CUDA has in its driver, whose statuses are numbered alike. */
  public void checkModule(int status, String function) {
    if (status != 0) {
      throw runtimeFailure(status, runtime.modulePrefix() + function);
    }
  }

  /** {@return whether a query found the work done} */
  boolean checkDone(int status, String function) {
    if (status == runtime.notReady()) {
      return false;
    }
    check(status, function);
    return true;
  }

  /** {@return whether an allocation found room} */
  boolean checkAllocated(int status, String function) {
    if (status != 0 && status == runtime.outOfMemory()) {
      runtime.getLastError();
      return false;
    }
    check(status, function);
    return true;
  }

  /**
   * {@return the exception for a math library's failure, which may be the first sign of a fault}
   */
  public VendorException failure(String function, String status, String message) {
    int last = runtime.getLastError();
    return runtime.isFatal(last)
        ? runtimeFailure(last, function)
        : new VendorException(function, status, message);
  }

  /** Throws if the last error is a refused launch. A library may leave others, and mean no harm. */
  void checkLaunches(String function) {
    int last = runtime.getLastError();
    if (runtime.isRefusedLaunch(last) || runtime.isFatal(last)) {
      throw runtimeFailure(last, function);
    }
  }

  private VendorException runtimeFailure(int status, String function) {
    // Clears this thread's error, which a later launch by a vendor's library would report as its
    // own.
    runtime.getLastError();
    String name = text(runtime.errorName(status));
    String message = text(runtime.errorString(status));
    if (!runtime.isFatal(status)) {
      return new VendorException(function, name, message);
    }
    Fault found = new Fault(function, name, message);
    fault.compareAndSet(null, found);
    return found.exception();
  }

  public void checkAlive() {
    Fault known = fault.get();
    if (known != null) {
      throw known.exception();
    }
  }

  boolean isFaulted() {
    return fault.get() != null;
  }

  /** {@return a C string that a vendor's library owns} */
  @SuppressWarnings("restricted")
  public static String text(MemorySegment string) {
    return string.address() == 0 ? "unknown" : string.reinterpret(Long.MAX_VALUE).getString(0);
  }
}
