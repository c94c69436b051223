package dev.culebra.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.PinnedBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one gate between a buffer and its address.
 *
 * {@snippet :
 * try (Call call = Call.begin(stream)) {
 *   call.extension(BACKEND).axpy(n, call.read(x), call.write(y));
 * }
 * }
 *
 * <p>While a call is open it has the stream's lock, the device is current, and whatever it was
 * given stays allocated and is ordered behind other streams' work. Calls nest, and make no garbage.
 * A virtual thread may change carrier when it parks, so each method here that can park makes the
 * device current again; after any other wait, use {@link #activate()}.
 */
public final class Call implements AutoCloseable {
  private static final int SLOTS = 9;
  private static final int SLOT_BYTES = 64;

  private final StreamCore stream;
  private final StreamBackend backend;
  private final MemorySegment[] slots = new MemorySegment[SLOTS];
  private @Nullable Resource[] held = new Resource[8];

  /** Which of those held are closed with the call. */
  private final BitSet temporaries = new BitSet();

  private int heldCount;
  private int[] marks = new int[4];
  private int depth;

  Call(StreamCore stream, StreamBackend backend) {
    this.stream = stream;
    this.backend = backend;
    MemorySegment memory = Arena.ofAuto().allocate(SLOTS * SLOT_BYTES, SLOT_BYTES);
    Arrays.setAll(slots, i -> memory.asSlice((long) i * SLOT_BYTES, SLOT_BYTES));
  }

  public static Call begin(DeviceStream stream) {
    return Access.ROOT.core(stream).begin();
  }

  Call enter() {
    if (depth == marks.length) {
      marks = Arrays.copyOf(marks, 2 * depth);
    }
    marks[depth++] = heldCount;
    return this;
  }

  /** {@return the lowest address of a view that the call only reads, with no length} */
  public MemorySegment read(DeviceMemory<?> view) {
    use(Access.ROOT.allocation(view), false);
    return Access.ROOT.address(view);
  }

  /** {@return the lowest address of a view that the call may write, with no length} */
  public MemorySegment write(DeviceMemory<?> view) {
    use(Access.ROOT.allocation(view), true);
    return Access.ROOT.address(view);
  }

  /** {@return the address of pinned memory, with no length} */
  public MemorySegment pinned(PinnedBuffer<?> buffer, boolean write) {
    use(Access.ROOT.allocation(buffer), write);
    return MemorySegment.ofAddress(buffer.segment().address());
  }

  /** Keeps an object's descriptors alive for the call. Its buffers still need to be passed. */
  public void hold(Owner owner) {
    admit(owner, false);
  }

  private void use(Allocation allocation, boolean write) {
    if (admit(allocation, write) && !allocation.isOrderedOn(stream)) {
      order(allocation, write);
    }
  }

  /** {@return whether the work runs now, and not when a graph is launched} */
  private boolean admit(Resource resource, boolean write) {
    if (resource.device != stream.device) {
      throw foreign(resource);
    }
    resource.acquire();
    push(resource);
    Capture capture = stream.capture;
    if (capture != null) {
      capture.add(resource, write);
    }
    return capture == null;
  }

  private IllegalArgumentException foreign(Resource resource) {
    return new IllegalArgumentException(
        resource
            + " belongs to another Device than this stream on "
            + stream.device
            + "; copy it over first");
  }

  void usePinnedByGraph(Allocation allocation, boolean write) {
    allocation.retain(Resource.USE);
    push(allocation);
    if (!allocation.isOrderedOn(stream)) {
      order(allocation, write);
    }
  }

  private void push(Resource resource) {
    if (heldCount == held.length) {
      held = Arrays.copyOf(held, 2 * heldCount);
    }
    // Entries stay after the call: a loop passes the same ones, and a store costs G1 a memory
    // fence.
    if (held[heldCount] != resource) {
      held[heldCount] = resource;
    }
    heldCount++;
  }

  private void order(Allocation allocation, boolean write) {
    int ownUses = 1;
    // Undercounting is safe, and keeps a batch of thousands of buffers linear.
    for (int i = Math.max(0, heldCount - 32); i < heldCount - 1; i++) {
      ownUses += held[i] == allocation ? 1 : 0;
    }
    allocation.orderOn(stream, write, ownUses);
    activate();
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
    Allocation allocation = stream.allocate(byteSize);
    try {
      activate();
      use(allocation, true);
    } catch (RuntimeException e) {
      allocation.close();
      throw e;
    }
    temporaries.set(heldCount - 1);
    return allocation;
  }

  /** {@return an uninitialised buffer for the user, in the present scope} */
  public <T extends Element> DeviceBuffer<T> allocate(ElementType<T> type, long length) {
    Backing backing = new Backing(stream.allocate(byteSize(type, length)));
    stream.scope().add(backing.allocation());
    stream.device.leaks.watch(backing, stream.contents);
    activate();
    return Access.ROOT.buffer(backing, type, length);
  }

  /** {@return an uninitialised buffer that lives as long as {@code owner}, whatever the scope} */
  public <T extends Element> DeviceBuffer<T> allocate(
      Owner owner, ElementType<T> type, long length) {
    Allocation allocation = stream.allocate(byteSize(type, length));
    owner.add(allocation);
    activate();
    return Access.ROOT.buffer(new Backing(allocation), type, length);
  }

  public static long byteSize(ElementType<?> type, long length) {
    if (length < 0 || length > Long.MAX_VALUE / 2 / type.byteSize()) {
      throw new IllegalArgumentException("a buffer cannot have " + length + " elements of " + type);
    }
    return length * type.byteSize();
  }

  /** {@return an owner for the parts of a new public object, in the present scope} */
  public Owner newOwner(String name) {
    Owner owner = new Owner(stream.device, name);
    stream.scope().add(owner);
    activate();
    return owner;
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

  void noteInCapture(Turnstile turnstile) {
    Capture capture = stream.capture;
    if (capture != null) {
      capture.add(turnstile);
    }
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
  }

  public void activate() {
    backend.activate();
  }

  @Override
  public void close() {
    int mark = marks[--depth];
    try {
      while (heldCount > mark) {
        Resource resource = Objects.requireNonNull(held[--heldCount]);
        if (temporaries.get(heldCount)) {
          temporaries.clear(heldCount);
          resource.close();
        }
        resource.release(Resource.USE);
      }
      if (depth > 0 && !stream.device.backend.isFaulted()) {
        activate();
      }
    } finally {
      stream.unlock();
    }
  }
}
