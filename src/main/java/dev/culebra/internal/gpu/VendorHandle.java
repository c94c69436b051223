package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A handle of a vendor's math library, and the one owner of its state. A device has a few for each
 * library, which its streams take turns with: one costs up to 100 MiB of the GPU's memory.
 */
public abstract class VendorHandle {
  /** What the libraries have in common. An {@code int} result is the library's status. */
  public interface Table {
    /** {@return what the functions' names start with} */
    String prefix();

    String statusName(int status);

    /** Not every library can describe a status. */
    default String statusText(int status) {
      return "see the vendor's manual";
    }

    int allocationFailed();

    /**
     * {@return whether destroying a descriptor may use an earlier call's handle, and its stream}
     */
    boolean remembersHandles();

    int create(MemorySegment out);

    int destroy(MemorySegment handle);

    int setStream(MemorySegment handle, MemorySegment stream);
  }

  /** The call's slot for what comes back by pointer. Those below it are for scalars. */
  public static final int RESULT = 4;

  protected final GpuDevice device;
  private final Table table;
  private final MemorySegment address;

  /** The stream whose calls this serves, and the one on which the library queues them. */
  private @Nullable GpuStream served;

  private @Nullable GpuStream used;
  private boolean detouring;

  protected VendorHandle(GpuDevice device, Table table, Owner parts) {
    this.device = device;
    this.table = table;
    this.address =
        device.obtain(table::create, table.allocationFailed(), status -> check(status, "Create"));
    if (isRemembered()) {
      device.core().atEnd(this::destroy);
    } else {
      parts.onCloseOutsideCaptures(this::destroy);
    }
  }

  /** Such a handle lasts as long as the device: which descriptors point to it cannot be known. */
  final boolean isRemembered() {
    return table.remembersHandles();
  }

  private void destroy() {
    // Its last stream may have been another library's, and be gone.
    table.setStream(address, device.core().lastingQueue());
    refuse(table.destroy(address), "Destroy");
  }

  /** Makes the library's work follow that of {@code stream}. */
  public final void moveTo(GpuStream stream) {
    stream.noteWork();
    if (stream != served) {
      served = null;
      detouring = false;
      used = queueFor(stream);
      check(table.setStream(address, used.handle()), "SetStream");
      moved(address);
      served = stream;
    }
  }

  /** {@return where the library queues the work of a stream's calls} */
  protected GpuStream queueFor(GpuStream stream) {
    return isRemembered() ? stream.lasting() : stream;
  }

  /** Makes the next {@link #moveTo} set everything anew. */
  public final void forget() {
    served = null;
  }

  /** Restores what setting the stream discards. */
  protected void moved(MemorySegment handle) {}

  /**
   * {@return the handle, for one function whose status then goes to {@link #check}} Its operands
   * must have passed the gate.
   */
  public final MemorySegment handle() {
    if (used != served && served != null && used != null) {
      detouring = true;
      served.precede(used);
    }
    return address;
  }

  /** Checks a function, named without its prefix. */
  public final void check(int status, String function) {
    try {
      refuse(status, function);
    } finally {
      rejoin();
    }
  }

  /** Puts the served stream behind all that the library has queued since {@link #handle}. */
  protected final void rejoin() {
    if (detouring) {
      detouring = false;
      Objects.requireNonNull(used).precede(Objects.requireNonNull(served));
    }
  }

  /** Throws if the runtime refused a launch, which rocSOLVER does not look at. */
  public final void checkLaunches(String function) {
    device.status.checkLaunches(table.prefix() + function);
  }

  private void refuse(int status, String function) {
    if (status != 0) {
      throw device.status.failure(
          table.prefix() + function, table.statusName(status), table.statusText(status));
    }
  }

  /** {@return a descriptor that is destroyed with {@code owner}} */
  public final MemorySegment create(
      Owner owner,
      String function,
      ToIntFunction<MemorySegment> creator,
      ToIntFunction<MemorySegment> destroyer) {
    MemorySegment descriptor =
        device.obtain(creator, table.allocationFailed(), status -> refuse(status, function));
    owner.onCloseOutsideCaptures(
        () -> refuse(destroyer.applyAsInt(descriptor), function + "'s destructor"));
    return descriptor;
  }

  /**
   * {@return the bytes that a query asks for} It may write an {@code int} or a {@code size_t}.
   * Where it asks for none, rocSPARSE insists on null, which is an empty buffer's address.
   */
  public final long bufferSize(Call call, String function, ToIntFunction<MemorySegment> query) {
    MemorySegment size = call.slot(RESULT);
    size.set(JAVA_LONG, 0, 0);
    check(query.applyAsInt(size), function);
    return size.get(JAVA_LONG, 0);
  }

  /** Runs a routine on scratch memory of the size that its query asks for. */
  public final void withScratch(
      Call call,
      String function,
      ToIntFunction<MemorySegment> query,
      ToIntFunction<MemorySegment> routine) {
    MemorySegment buffer = call.scratch(bufferSize(call, function + "_bufferSize", query));
    check(routine.applyAsInt(buffer), function);
  }
}
