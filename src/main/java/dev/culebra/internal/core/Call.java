package dev.culebra.internal.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.PinnedBuffer;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.jvm.Events;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The one gate between a buffer and its address.
 *
 * {@snippet :
 * try (Call call = Call.begin(stream)) {
 *   call.extension(BACKEND).axpy(n, call.read(x), call.write(y));
 * }
 * }
 *
 * <p>While a call is open it has the stream's lock, and the device is current. Whatever it was
 * given stays allocated, is closed to conflicting calls, and is ordered behind other streams' work.
 * <b>All operands must pass before any work is queued</b>, since a call that waits for one lets go
 * of the others meanwhile. Calls nest, and make no garbage.
 *
 * <p>A virtual thread may change carrier when it parks, so each method here that can park makes the
 * device current again; after any other wait, use {@link #activate()}.
 */
public final class Call implements AutoCloseable {
  /** The tests set this, to find a routine that passes an operand after it has queued work. */
  static final boolean STRICT = Boolean.getBoolean("culebra.test.strict");

  private static final int SLOTS = 9;
  private static final int SLOT_BYTES = 64;

  final StreamCore stream;
  private final StreamBackend backend;
  private final Holdings holdings;
  private final MemorySegment[] slots = new MemorySegment[SLOTS];
  private int[] marks = new int[4];
  private int depth;

  /** The depth at which a user's code is running, and from which its calls count as outermost. */
  private int floor;

  /** Counts the outermost calls. */
  long number;

  Call(StreamCore stream, StreamBackend backend) {
    this.stream = stream;
    this.backend = backend;
    this.holdings = new Holdings(stream);
    MemorySegment memory = Arena.ofAuto().allocate(SLOTS * SLOT_BYTES, SLOT_BYTES);
    Arrays.setAll(slots, i -> memory.asSlice((long) i * SLOT_BYTES, SLOT_BYTES));
  }

  public static Call begin(DeviceStream stream) {
    return Access.ROOT.core(stream).begin();
  }

  /** {@return this call, nested once more} Closing that lets go of what was taken meanwhile. */
  public Call nest() {
    return stream.begin();
  }

  Call enter() {
    if (depth == marks.length) {
      marks = Arrays.copyOf(marks, 2 * depth);
    }
    if (STRICT && depth == floor) {
      number++;
      backend.hasWorked = false;
    }
    marks[depth++] = holdings.count();
    return this;
  }

  /** {@return the lowest address of a view that the call only reads, with no length} */
  public MemorySegment read(DeviceArray<?> view) {
    use(view, false);
    return Access.ROOT.address(view);
  }

  /** {@return the lowest address of a view that the call may write, with no length} */
  public MemorySegment write(DeviceArray<?> view) {
    use(view, true);
    return Access.ROOT.address(view);
  }

  /** {@return the lowest address of a view for a user's code, which may write it if anyone may} */
  public MemorySegment lend(DeviceArray<?> view) {
    Access.ROOT.allocation(view).lend();
    return Access.ROOT.allocation(view).isReadOnly() ? read(view) : write(view);
  }

  /** {@return the address of pinned memory, with no length} */
  public MemorySegment pinned(PinnedBuffer<?> buffer, boolean write) {
    use(Access.ROOT.allocation(buffer), write);
    return MemorySegment.ofAddress(buffer.segment().address());
  }

  /**
   * {@return the address of an object's private buffer} It never waits, so it may follow queued
   * work. The call must be writing something else that every user of the buffer writes.
   */
  public MemorySegment writeGuarded(DeviceArray<?> view) {
    Allocation allocation = Access.ROOT.allocation(view);
    if (!tryHold(allocation, Capture.Use.GUARDED)) {
      throw allocation.closedException();
    }
    holdings.order(allocation, true);
    return Access.ROOT.address(view);
  }

  /** Keeps an object's descriptors alive for the call. Its buffers still need to be passed. */
  public void hold(Owner owner) {
    if (!tryHold(owner)) {
      throw owner.closedException();
    }
  }

  /** {@return whether it was open} */
  public boolean tryHold(Owner owner) {
    return tryHold(owner, Capture.Use.HELD);
  }

  private boolean tryHold(Resource resource, Capture.Use use) {
    requireOwn(resource);
    holdings.reserve();
    if (!resource.tryAcquire()) {
      if (!hasPassed(resource)) {
        return false;
      }
      resource.retain();
    }
    holdings.push(resource, 0, Resource.USE);
    noteInCapture(resource, use);
    return true;
  }

  /** What a routine has passed stays open to it, so that another thread's close cannot cut it. */
  private boolean hasPassed(Resource resource) {
    return depth > floor && holdings.has(resource, marks[floor]);
  }

  private void use(DeviceArray<?> view, boolean write) {
    try {
      use(Access.ROOT.allocation(view), write);
    } finally {
      // Until it is claimed, only the view keeps an allocation from being collected.
      Reference.reachabilityFence(view);
    }
  }

  private void use(Allocation allocation, boolean write) {
    if (!tryUse(allocation, write, false)) {
      throw allocation.closedException();
    }
  }

  /** {@return whether it was open, or is {@code pinned} by a graph} */
  boolean tryUse(Allocation allocation, boolean write, boolean pinned) {
    requireOwn(allocation);
    allocation.check(write);
    if (holdings.knownClaim(allocation) < (write ? Resource.WRITER : Resource.READER)) {
      if (STRICT) {
        refuseLate(allocation, write);
      }
      if (!holdings.claim(allocation, write, pinned)
          && !(hasPassed(allocation) && holdings.claim(allocation, write, true))) {
        return false;
      }
    } else if (floor > 0 && !pinned && !tryHold(allocation, Capture.Use.HELD)) {
      return false;
    }
    noteInCapture(allocation, write ? Capture.Use.WRITTEN : Capture.Use.READ);
    holdings.order(allocation, write);
    return true;
  }

  private void refuseLate(Allocation allocation, boolean write) {
    if (backend.hasWorked
        && allocation.birth != number
        && !allocation.isTakenLast()
        && holdings.claimsOn(allocation) < (write ? Resource.WRITER : Resource.READER)) {
      throw new AssertionError(allocation + " passes the gate after work has been queued");
    }
  }

  void orderGuarded(Allocation allocation) {
    holdings.order(allocation, true);
  }

  private void noteInCapture(Resource resource, Capture.Use use) {
    Capture capture = stream.capture;
    if (capture != null) {
      capture.add(resource, use);
    }
  }

  private void requireOwn(Resource resource) {
    if (resource.device != stream.device) {
      throw new IllegalArgumentException(
          resource
              + " belongs to another Device than this stream on "
              + stream.device
              + "; copy it over first");
    }
  }

  /** Runs code that may make calls of its own, on this stream or another. */
  public void enclose(Runnable work) {
    int outer = floor;
    long own = number;
    floor = depth;
    try {
      Contention.enclose(holdings, work);
    } finally {
      floor = outer;
      number = own;
    }
    holdings.reorder();
  }

  /** {@return uninitialised memory, aligned to 256 bytes on a GPU, freed behind this call} */
  public MemorySegment scratch(long byteSize) {
    return MemorySegment.ofAddress(allocateTemporary(byteSize).address);
  }

  /** {@return an uninitialised buffer that is freed behind this call} */
  public <T extends Element> DeviceBuffer<T> temporary(ElementType<T> type, long length) {
    return Access.ROOT.buffer(new Backing(allocateTemporary(byteSize(type, length))), type, length);
  }

  private Allocation allocateTemporary(long byteSize) {
    holdings.reserve();
    Allocation allocation = stream.allocate(byteSize);
    allocation.retain();
    holdings.push(allocation, 0, Resource.USE).temporary = true;
    activate();
    noteInCapture(allocation, Capture.Use.GUARDED);
    return allocation;
  }

  /** {@return an uninitialised buffer for the user, in the present scope} */
  public <T extends Element> DeviceBuffer<T> allocate(ElementType<T> type, long length) {
    return allocate(stream.scope(), type, length);
  }

  /** {@return an uninitialised buffer that lives as long as {@code owner}, whatever the scope} */
  public <T extends Element> DeviceBuffer<T> allocate(
      Owner owner, ElementType<T> type, long length) {
    stream.device.collector.beforeAllocation();
    Allocation allocation = stream.allocate(byteSize(type, length));
    try {
      owner.add(allocation);
      Backing backing = new Backing(allocation);
      stream.device.leaks.watch(backing, stream.contents);
      activate();
      return Access.ROOT.buffer(backing, type, length);
    } catch (RuntimeException | Error e) {
      allocation.close();
      throw e;
    }
  }

  public static long byteSize(ElementType<?> type, long length) {
    if (length < 0 || length > Long.MAX_VALUE / 2 / type.byteSize()) {
      throw new IllegalArgumentException("a buffer cannot have " + length + " elements of " + type);
    }
    return length * type.byteSize();
  }

  /** {@return an owner for the parts of a new public object, in the present scope} */
  public Owner newOwner(String name) {
    Owner owner = stream.scope().newChild(name);
    try {
      activate();
      return owner;
    } catch (RuntimeException | Error e) {
      owner.close();
      throw e;
    }
  }

  /** {@return a scope or a group in the present scope}, whose contents are the user's objects. */
  public <V> V buildContainer(String name, Function<Owner, V> maker) {
    Owner owner = newOwner(name);
    owner.isContainer = true;
    return owner.build(maker);
  }

  /** {@return a public object in the present scope} If making it fails, its parts are closed. */
  public <V> V build(String name, Function<Owner, V> maker) {
    return newOwner(name).build(maker);
  }

  /** {@return a scope of the calling thread, whose name a message about its contents gives} */
  public Owner openScope(String name) {
    return stream.openScope(name, (inner, _) -> inner);
  }

  /** Runs {@code cleanup} when the stream closes, whatever the scope. */
  public void onStreamClose(Runnable cleanup) {
    stream.contents.onClose(cleanup);
  }

  /** Runs {@code giveBack} once wrapped memory is closed, and the work on it is done. */
  public void onUnwrap(DeviceArray<?> wrapped, Runnable giveBack) {
    use(wrapped, false);
    ((Allocation.Borrowed) Access.ROOT.allocation(wrapped)).giveBack = giveBack;
  }

  /** {@return up to 8 bytes of the device's memory, once the work so far is done} */
  public long fetch(long address, int width) {
    Events.Copying event = Events.beginCopy();
    MemorySegment slot = ownSlot();
    slot.set(JAVA_LONG, 0, 0);
    backend.download(address, slot.asSlice(0, width));
    event.finish(stream.device.toString(), "memory", width);
    throwQueuedError();
    return slot.get(JAVA_LONG, 0);
  }

  /**
   * {@return one of 8 pieces of 64 bytes of host memory, for arguments and results by pointer}
   * Nested calls share them.
   */
  public MemorySegment slot(int index) {
    return slots[index];
  }

  /** The ninth slot, so that allocating leaves a routine's own alone. */
  MemorySegment ownSlot() {
    return slots[SLOTS - 1];
  }

  /** {@return slot {@code index}, holding a scalar} A real precision ignores {@code im}. */
  public MemorySegment scalar(int index, Precision precision, double re, double im) {
    MemorySegment slot = slots[index];
    if (precision.isSingle()) {
      slot.set(JAVA_FLOAT, 0, (float) re);
      slot.set(JAVA_FLOAT, Float.BYTES, (float) im);
    } else {
      slot.set(JAVA_DOUBLE, 0, re);
      slot.set(JAVA_DOUBLE, Double.BYTES, im);
    }
    return slot;
  }

  /** {@return the queue: a {@code GpuStream} or a {@code HostStream}} */
  public StreamBackend backend() {
    return backend;
  }

  public <V> V extension(Extension<V> key) {
    return backend.extension(key);
  }

  public boolean isCapturing() {
    return stream.capture != null;
  }

  /** To be called first by whatever blocks, or gives a result to the host. */
  public void refuseCapture(String operation) {
    if (isCapturing()) {
      throw new IllegalStateException(
          operation + " cannot be captured in a graph: it needs the host");
    }
  }

  /**
   * Waits for the stream. Use it before a vendor's function that blocks too, so that a virtual
   * thread waits here and not in native code.
   */
  public void synchronize() {
    refuseCapture("synchronize");
    backend.synchronize();
    activate();
    throwQueuedError();
  }

  /** {@return where work that is queued next reports a {@link QueuedError}} */
  public long errorRecord() {
    return stream.errors.record(isCapturing());
  }

  /** For whatever gives the host a result. It waits, if some queued work has a check. */
  public void throwQueuedError() {
    if (stream.errors.arePossible()) {
      backend.synchronize();
      activate();
      RuntimeException error = stream.errors.takeFirst();
      if (error != null) {
        throw error;
      }
    }
  }

  public CompletableFuture<Void> whenDone() {
    return stream.errors.arePossible()
        ? stream.errors.watch(backend.whenDone())
        : backend.whenDone();
  }

  public void activate() {
    backend.activate();
  }

  @Override
  public void close() {
    try {
      holdings.release(marks[--depth]);
      if (depth > 0 && !stream.device.backend.isFaulted()) {
        activateForOuterCall();
      }
    } finally {
      if (depth == 0) {
        stream.endCall();
      }
      stream.unlock();
    }
  }

  private void activateForOuterCall() {
    try {
      activate();
    } catch (OutOfMemoryError e) {
      // This very object may be ending the caller's block, and an error cannot suppress itself.
    }
  }
}
