package dev.culebra;

import dev.culebra.blas.Blas;
import dev.culebra.fft.Fft;
import dev.culebra.internal.core.Access;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.StreamCore;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.view.Shapes;
import dev.culebra.kernel.Kernels;
import dev.culebra.linalg.Linalg;
import dev.culebra.primitives.Primitives;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Sparse;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/**
 * A queue of work on a device, and the owner of what is made through it.
 *
 * <p>Calls join the queue and return; only those that give something to the host block, and say so.
 * On the host every call runs at once. A wait cannot be interrupted, and keeps the thread's
 * interrupt status.
 *
 * <p>The device owns its streams. Any thread may use one, a call at a time; for work that should
 * overlap, give each thread its own. A call waits for one on another stream that is passing the
 * same memory to the device, if either writes it. The first use of a routine may wait for its code
 * to be compiled.
 *
 * <p>Beside what its own description says, any call that takes or uses a stream may throw:
 *
 * <ul>
 *   <li>{@link IllegalStateException} if the stream or an operand is closed;
 *   <li>{@link IllegalArgumentException} if an operand is of another device;
 *   <li>{@link OutOfDeviceMemoryException} if there is no room for its result or scratch memory;
 *   <li>{@link VendorException} or {@link MissingFunctionException} if a vendor's library fails;
 *   <li>{@link DeviceFaultException} once a kernel has faulted.
 * </ul>
 *
 * <p>Queued work cannot throw. It records a bad index, an integer division by zero or a sum that
 * does not fit, and the first call on this stream that waits for it throws that, once, as an {@link
 * IndexOutOfBoundsException} or an {@link ArithmeticException}: a download, a value, {@link
 * #synchronize}, a future, or else {@link #close}. That work's outputs then mean nothing, and the
 * stream stays usable.
 */
public final class DeviceStream implements AutoCloseable {
  final StreamCore core;
  private final Device device;
  private final Blas blas = Access.routines(Blas.class, this);
  private final Primitives primitives = Access.routines(Primitives.class, this);
  private final Kernels kernels = Access.routines(Kernels.class, this);
  private final Sparse sparse = Access.routines(Sparse.class, this);
  private final Linalg linalg = Access.routines(Linalg.class, this);
  private final Fft fft = Access.routines(Fft.class, this);

  DeviceStream(Device device, StreamCore core) {
    this.device = device;
    this.core = core;
  }

  /** {@return the device that runs this stream} */
  public Device device() {
    return device;
  }

  // Routines

  /** {@return the dense linear algebra routines, on this stream} */
  public Blas blas() {
    return blas;
  }

  /** {@return sort, scan, reduce and the other parallel algorithms, on this stream} */
  public Primitives primitives() {
    return primitives;
  }

  /** {@return the compiler and loader of your own kernels} */
  public Kernels kernels() {
    return kernels;
  }

  /** {@return the sparse routines, on this stream} */
  public Sparse sparse() {
    return sparse;
  }

  /** {@return this stream's dense factorisations} */
  public Linalg linalg() {
    return linalg;
  }

  /** {@return this stream's Fourier transforms} */
  public Fft fft() {
    return fft;
  }

  // Memory

  /**
   * {@return a buffer whose contents are undefined} It blocks only if the device is full.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalArgumentException if {@code length} is negative
   */
  public <T extends Element> DeviceBuffer<T> allocate(ElementType<T> type, long length) {
    try (Call call = core.begin()) {
      return call.allocate(type, length);
    }
  }

  /**
   * {@return a buffer of zeros} It blocks only if the device is full.
   *
   * @throws IllegalArgumentException if {@code length} is negative
   * @throws OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Element> DeviceBuffer<T> zeros(ElementType<T> type, long length) {
    return Transfers.allocate(this, type, length, made -> Transfers.fill(this, made, Bits.ZERO));
  }

  /**
   * {@return a scalar that holds 0} It does not block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Element> DeviceScalar<T> scalar(ElementType<T> type) {
    return zeros(type, 1).element(0);
  }

  /**
   * {@return a scalar that holds {@code value}, as {@link #fill(DeviceArray, double)} stores it} It
   * does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code value}
   * @throws OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Element> DeviceScalar<T> scalar(ElementType<T> type, double value) {
    return Transfers.scalar(this, type, Bits.of(type.kind(), value, 0));
  }

  /**
   * {@return a scalar that holds {@code value}, as {@link #fill(DeviceArray, long)} stores it} It
   * does not block.
   *
   * @throws IllegalArgumentException if the type cannot hold {@code value}
   * @throws OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Integral> DeviceScalar<T> scalar(ElementType<T> type, long value) {
    return Transfers.scalar(this, type, Bits.of(type.kind(), value));
  }

  /**
   * {@return pinned host memory whose contents are undefined} It may block.
   *
   * @throws IllegalArgumentException if {@code length} is negative
   * @throws OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Element> PinnedBuffer<T> allocatePinned(ElementType<T> type, long length) {
    return core.allocatePinned(
        Call.byteSize(type, length),
        pinned -> new PinnedBuffer<>(pinned, type, pinned.newSegment()));
  }

  /**
   * {@return a scope that owns what this thread makes on this stream until it is closed} It does
   * not block.
   */
  public Scope scope() {
    return core.openScope("a scope", Scope::new);
  }

  /** {@return an empty group, in the present scope} It does not block. */
  public ResourceGroup newGroup() {
    try (Call call = core.begin()) {
      return call.buildContainer("a group", owner -> new ResourceGroup(this, owner));
    }
  }

  /**
   * Sets every element, rounding to its type. An integer type must hold {@code value} exactly. It
   * does not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code value}
   */
  public void fill(DeviceArray<?> target, double value) {
    Transfers.fill(this, target, Bits.of(target.type.kind(), value, 0));
  }

  /**
   * Sets every element. An unsigned type also takes the negative number that has its bits. It does
   * not block.
   *
   * @throws IllegalArgumentException if an integer type cannot hold {@code value}
   */
  public void fill(DeviceArray<? extends Integral> target, long value) {
    Transfers.fill(this, target, Bits.of(target.type.kind(), value));
  }

  /** Sets every element. It does not block. */
  public void fill(DeviceArray<? extends Complex<?>> target, ComplexValue value) {
    Transfers.fill(this, target, Bits.of(target.type.kind(), value.re(), value.im()));
  }

  // To the device

  /**
   * {@return a buffer with these values} Every upload has finished with its source on return. It
   * may block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceBuffer<F64> upload(double[] values) {
    return upload(values, F64.TYPE);
  }

  /**
   * {@return a buffer with these values} It may block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceBuffer<F32> upload(float[] values) {
    return upload(values, F32.TYPE);
  }

  /**
   * {@return a buffer with these values} It may block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceBuffer<I64> upload(long[] values) {
    return upload(values, I64.TYPE);
  }

  /**
   * {@return a buffer with these values} It may block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceBuffer<I32> upload(int[] values) {
    return upload(values, I32.TYPE);
  }

  /**
   * {@return a buffer with these values} It may block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceBuffer<I16> upload(short[] values) {
    return upload(values, I16.TYPE);
  }

  /**
   * {@return a buffer with these values} It may block.
   *
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceBuffer<I8> upload(byte[] values) {
    return upload(values, I8.TYPE);
  }

  /**
   * {@return a buffer of any type, from the array that carries it} It may block.
   *
   * @throws IllegalArgumentException if the bytes are no whole number of elements
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public <A, T extends CarriedBy<A>> DeviceBuffer<T> upload(A values, ElementType<T> type) {
    return Transfers.uploadNew(this, JavaArrays.segment(values), type);
  }

  /**
   * {@return a buffer with the bytes of a heap, native or mapped segment} It may block.
   *
   * @throws IllegalArgumentException if the bytes are no whole number of elements
   * @throws OutOfDeviceMemoryException if it does not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Element> DeviceBuffer<T> upload(MemorySegment values, ElementType<T> type) {
    return Transfers.uploadNew(this, values, type);
  }

  /**
   * {@return a sparse matrix with these entries} It blocks, to check the indices.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> upload(HostCsr<T> matrix) {
    return sparse.upload(matrix);
  }

  /**
   * Overwrites a view from an array of the same size, which holds it row by row. It may block.
   *
   * @throws IllegalArgumentException if the sizes differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <A> void upload(A source, DeviceArray<? extends CarriedBy<A>> target) {
    Transfers.upload(this, JavaArrays.segment(source), target);
  }

  /**
   * Overwrites a view from a segment of the same size, which holds it row by row. It may block.
   *
   * @throws IllegalArgumentException if the sizes differ
   * @throws IllegalStateException if the stream is capturing
   */
  public void upload(MemorySegment source, DeviceArray<?> target) {
    Transfers.upload(this, source, target);
  }

  // To the host

  /**
   * {@return a new array of the view's elements, row by row} It blocks.
   *
   * @throws IllegalArgumentException if the elements do not fit in an array
   * @throws IllegalStateException if the stream is capturing
   */
  public <A> A download(DeviceArray<? extends CarriedBy<A>> source) {
    A array = JavaArrays.create(source.type, source.count());
    download(source, array);
    return array;
  }

  /**
   * Copies a view to an array of the same size, row by row. It blocks.
   *
   * @throws IllegalArgumentException if the sizes differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <A> void download(DeviceArray<? extends CarriedBy<A>> source, A target) {
    Transfers.download(this, source, JavaArrays.segment(target));
  }

  /**
   * Copies a view to a segment of the same size, row by row. It blocks.
   *
   * @throws IllegalArgumentException if the sizes differ, or {@code target} is read-only
   * @throws IllegalStateException if the stream is capturing
   */
  public void download(DeviceArray<?> source, MemorySegment target) {
    Transfers.download(this, source, target);
  }

  /**
   * {@return a scalar's value, as the nearest double} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public double getDouble(DeviceScalar<? extends Ordered> scalar) {
    return Transfers.read(this, scalar).re(scalar.type.kind());
  }

  /**
   * {@return a scalar's value; for {@link U64}, its bits} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public long getLong(DeviceScalar<? extends Integral> scalar) {
    return Transfers.read(this, scalar).asLong(scalar.type.kind());
  }

  /**
   * {@return a scalar's value; a real one has imaginary part 0} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public ComplexValue getComplex(DeviceScalar<? extends Numeric<?>> scalar) {
    Bits bits = Transfers.read(this, scalar);
    return new ComplexValue(bits.re(scalar.type.kind()), bits.im(scalar.type.kind()));
  }

  // Between buffers

  /**
   * Copies between views of one shape, but for axes of length 1. They may overlap. It does not
   * block, unless one of them is on another device.
   *
   * @throws IllegalArgumentException if the shapes differ, or the target is a broadcast view
   */
  public <T extends Element> void copy(DeviceArray<T> source, DeviceArray<T> target) {
    Transfers.copy(this, source, target);
  }

  /**
   * Queues a copy from pinned memory, and returns what {@link #whenDone()} would. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Element> CompletableFuture<Void> copyAsync(
      PinnedBuffer<T> source, DeviceBuffer<T> target) {
    return Transfers.copyAsync(this, source, target, true);
  }

  /**
   * Queues a copy to pinned memory, and returns what {@link #whenDone()} would. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Element> CompletableFuture<Void> copyAsync(
      DeviceBuffer<T> source, PinnedBuffer<T> target) {
    return Transfers.copyAsync(this, target, source, false);
  }

  // Arrays

  /**
   * {@return an array, stored row by row, whose contents are undefined} It blocks only if the
   * device is full.
   *
   * @throws IllegalArgumentException if a length is negative, or there are more than 8
   * @throws OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Element> DeviceArray<T> allocateArray(ElementType<T> type, long... shape) {
    return allocate(type, Shapes.count(Shapes.checked(shape))).asArray(shape);
  }

  /**
   * {@return a view's type, shape and first elements along each axis, on one line for people to
   * read} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public String preview(DeviceArray<?> view) {
    return Preview.of(this, view);
  }

  // Order and time

  /**
   * Blocks until all queued work is done. A virtual thread leaves its carrier meanwhile.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public void synchronize() {
    try (Call call = core.begin()) {
      call.synchronize();
    }
  }

  /**
   * {@return a future that completes when the work queued so far is done, or has failed} Cancelling
   * it does not stop the work. It does not block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public CompletableFuture<Void> whenDone() {
    try (Call call = core.begin()) {
      call.refuseCapture("whenDone");
      return call.whenDone();
    }
  }

  /**
   * {@return an event at the present end of the queue} It does not block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceEvent record() {
    return DeviceEvent.record(this);
  }

  /**
   * Makes later work wait for an event of this device. The host does not wait.
   *
   * @throws IllegalArgumentException if the event is of another device
   * @throws IllegalStateException if the stream is capturing
   */
  public void waitFor(DeviceEvent event) {
    try (Call call = core.begin()) {
      call.refuseCapture("waitFor");
      call.hold(event.owner);
      call.backend().waitFor(event.marker);
    }
  }

  /**
   * Runs {@code work}, recording its calls on this stream in place of running them. Other threads'
   * calls on this stream wait until it returns. It may allocate. A call that needs the host, such
   * as an upload, a download or an event, throws {@link IllegalStateException} and leaves the
   * stream usable. This waits for queued work only on AMD's GPUs.
   *
   * @return the recorded calls, which have not run yet
   * @throws IllegalStateException if the stream is capturing already
   */
  public DeviceGraph capture(Runnable work) {
    return DeviceGraph.capture(this, work);
  }

  // Other libraries

  /**
   * {@return a buffer over device memory that another library owns} Closing it waits for queued
   * work that uses it, and frees nothing. A read-only segment can only be an input, and one whose
   * arena has closed is refused by the next call. <b>Unchecked:</b> the memory must stay allocated
   * while a call or its work uses it; on the host, the JVM may crash otherwise. It does not block.
   *
   * @throws IllegalArgumentException if the address is misaligned, or the range is not this
   *     device's
   * @throws IllegalStateException if the segment's arena is closed
   */
  public <T extends Element> DeviceBuffer<T> wrap(
      MemorySegment address, ElementType<T> type, long length) {
    long byteSize = Call.byteSize(type, length);
    if (!address.isNative() || address.address() % type.byteSize() != 0) {
      throw new IllegalArgumentException(
          "address must be native, and a multiple of " + type.byteSize());
    }
    if (address.byteSize() != 0 && address.byteSize() < byteSize) {
      throw new IllegalArgumentException(
          "address has "
              + address.byteSize()
              + " bytes, but "
              + length
              + " elements need "
              + byteSize);
    }
    return new DeviceBuffer<>(core.borrow(address, byteSize), type, address.address(), length);
  }

  /**
   * {@return the {@code cudaStream_t} or {@code hipStream_t}, valid until this closes; null on the
   * host} It does not block.
   */
  public MemorySegment nativeHandle() {
    try (Call call = core.begin()) {
      return call.backend().handle();
    }
  }

  /**
   * Runs raw {@code ffi} calls, or another library's, as safely as one of ours: with this stream
   * locked, its device current, and {@code operands} open and ordered. The calls should queue their
   * work on {@link #nativeHandle()}. On a virtual thread, {@code calls} must not park before them.
   * This blocks only where {@code calls} does, and passes on what it throws.
   */
  public void runNative(Runnable calls, DeviceArray<?>... operands) {
    try (Call call = core.begin()) {
      for (DeviceArray<?> operand : operands) {
        call.lend(operand);
      }
      call.enclose(() -> call.backend().runForeign(calls));
    }
  }

  /**
   * Waits for queued work, and closes what this stream still owns. Closing again does nothing.
   *
   * @throws IllegalStateException from inside a call on this stream, such as a capture
   */
  @Override
  public void close() {
    core.close();
  }

  @Override
  public String toString() {
    return core.toString();
  }
}
