package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.internal.Bits;
import dev.culebra.internal.Block;
import dev.culebra.internal.Call;
import dev.culebra.internal.Events;
import dev.culebra.internal.Extension;
import dev.culebra.internal.Owner;
import dev.culebra.internal.Precision;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.sparse.gpu.GpuSparse;
import dev.culebra.internal.sparse.host.HostSparse;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * One sparse operation on a stream. It runs steps, and frees at its end the scratch arrays and all
 * matrices that it was not told to keep.
 */
public final class Job implements AutoCloseable {
  static final Extension<SparseBackend> BACKEND =
      new Extension<>(
          queue ->
              queue instanceof GpuStream gpu
                  ? new GpuSparse(gpu)
                  : new HostSparse((HostStream) queue),
          _ -> {});

  private final DeviceStream stream;
  private final Call call;
  private final ElementType<?> type;
  private final Precision precision;
  private final List<Owner> made = new ArrayList<>();
  private final List<DeviceBuffer<?>> results = new ArrayList<>();

  private Job(DeviceStream stream, ElementType<?> type) {
    this.stream = stream;
    this.type = type;
    this.precision = Precision.of(type);
    this.call = Call.begin(stream);
  }

  /** {@return a job that only queues work, and so can be captured} */
  public static Job queued(DeviceStream stream, ElementType<?> type) {
    return new Job(stream, type);
  }

  /** {@return a job that needs the host} */
  public static Job blocking(DeviceStream stream, ElementType<?> type, String operation) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture(operation);
      return new Job(stream, type);
    }
  }

  DeviceStream stream() {
    return stream;
  }

  public Call call() {
    return call;
  }

  public SparseBackend backend() {
    return call.extension(BACKEND);
  }

  public Precision precision() {
    return precision;
  }

  void run(long count, Step step) {
    if (count > 0) {
      backend().run(precision, count, step);
    }
  }

  /** {@return scratch for {@code count} numbers up to {@code largest}} */
  public Indices indices(long count, long largest) {
    boolean wide = Indices.needsWide(largest);
    return new Indices(scratch(count, wide ? Long.BYTES : Integer.BYTES), wide);
  }

  Indices keys(long count) {
    return indices(count, Long.MAX_VALUE);
  }

  Values values(long count) {
    return new Values(scratch(count, precision.byteSize()), precision);
  }

  public Dense dense(long rows, long cols) {
    return Dense.packed(values(rows * cols), rows, cols);
  }

  private long scratch(long count, int width) {
    return call.scratch(Math.min(count, Long.MAX_VALUE / 2 / width) * width).address();
  }

  /** {@return a matrix whose arrays are still to be filled} */
  public Csr matrix(long rows, long cols, long nnz) {
    return new Csr(call, temporaryOwner(), type, rows, cols, nnz);
  }

  /** {@return an owner that is closed with this job} */
  public Owner temporaryOwner() {
    Owner owner = call.newOwner("a sparse matrix or solver");
    made.add(owner);
    call.hold(owner);
    return owner;
  }

  /** {@return a buffer for the user, which is closed with this job unless that is finished} */
  <T extends Element> DeviceBuffer<T> result(ElementType<T> elements, long length) {
    DeviceBuffer<T> buffer = call.allocate(elements, length);
    results.add(buffer);
    return buffer;
  }

  /** {@return {@code answer}, whose buffers now outlive this job} */
  public <V> V finish(V answer) {
    results.clear();
    return answer;
  }

  /** Lets a matrix of this job outlive it. */
  public Csr keep(Csr matrix) {
    made.remove(matrix.owner());
    return matrix;
  }

  /** Sets every byte of an array. */
  void fill(long address, long byteSize, int value) {
    if (byteSize > 0) {
      call.backend().fill(Block.contiguous(address, 1, byteSize, 1), new Bits(value, 0));
    }
  }

  void copy(Values source, Values target, long count) {
    call.backend().copyBytes(source.address(), target.address(), count * precision.byteSize());
  }

  /** Copies, adding {@code shift}. What is too large for the target stays so. */
  public void copy(Indices source, long shift, Indices target, long count) {
    if (shift == 0 && source.wide() == target.wide()) {
      call.backend().copyBytes(source.address(), target.address(), count * target.width());
    } else {
      run(count, new CopyIndices(source, shift, target));
    }
  }

  private record CopyIndices(Indices source, long shift, Indices target) implements Step {
    @Override
    public void at(long i) {
      long index = source.get(i) + shift;
      target.set(i, target.wide() ? index : Math.clamp(index, -1, Integer.MAX_VALUE));
    }
  }

  /** {@return one index} This is the only way by which an algorithm learns of the device's data. */
  long fetch(Indices array, long position) {
    long[] wide = new long[1];
    int[] narrow = new int[1];
    Events.Copy event = new Events.Copy();
    event.begin();
    call.backend()
        .download(
            array.from(position).address(),
            array.wide() ? MemorySegment.ofArray(wide) : MemorySegment.ofArray(narrow));
    event.finish(stream.device().id(), "memory", array.width());
    return array.wide() ? wide[0] : narrow[0];
  }

  @Override
  public void close() {
    try (call) {
      made.forEach(Owner::close);
      results.forEach(DeviceBuffer::close);
    }
  }
}
