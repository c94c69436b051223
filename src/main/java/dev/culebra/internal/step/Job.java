package dev.culebra.internal.step;

import static java.util.Objects.requireNonNull;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One operation on numbers of one precision. It runs steps, and frees at its end the scratch
 * arrays, and all that it made and was not told to keep.
 */
public final class Job implements AutoCloseable {
  public static final Family<Runner> STEPS =
      Family.of(
          HostRunner::new,
          GpuRunner::new,
          () -> StepSource.declaredIn(Job.class, Combination.class, Scramble.class));

  private final @Nullable DeviceStream stream;
  private final Call call;
  private final ElementType<?> type;
  private final Precision precision;
  private final List<Owner> made = new ArrayList<>();
  private final List<DeviceBuffer<?>> results = new ArrayList<>();

  private Job(@Nullable DeviceStream stream, @Nullable Call outer, ElementType<?> type) {
    this.stream = stream;
    this.type = type;
    this.precision = Precision.of(type);
    this.call = outer != null ? outer.nest() : Call.begin(requireNonNull(stream));
  }

  /** {@return a job for a formula's routine, which has no {@link #stream} to call the API on} */
  public static Job within(Call call, ElementType<?> type) {
    return new Job(null, call, type);
  }

  /** {@return a job that only queues work, and so can be captured} */
  public static Job queued(DeviceStream stream, ElementType<?> type) {
    return new Job(stream, null, type);
  }

  /** {@return a job that needs the host} */
  public static Job blocking(DeviceStream stream, ElementType<?> type, String operation) {
    Job job = new Job(stream, null, type);
    try {
      job.call.refuseCapture(operation);
      return job;
    } catch (RuntimeException | Error e) {
      job.close();
      throw e;
    }
  }

  /** {@return a job within this one, whose scratch memory is freed sooner} */
  public Job nest() {
    return new Job(stream, call, type);
  }

  public DeviceStream stream() {
    return requireNonNull(stream);
  }

  public Call call() {
    return call;
  }

  public ElementType<?> type() {
    return type;
  }

  public Precision precision() {
    return precision;
  }

  public void run(long count, Step step) {
    if (count > 0) {
      STEPS.on(call).run(call, precision, count, step);
    }
  }

  /** {@return scratch for {@code count} numbers up to {@code largest}} */
  public Indices indices(long count, long largest) {
    boolean wide = Indices.needsWide(largest);
    return new Indices(scratch(count, wide ? Long.BYTES : Integer.BYTES), wide);
  }

  public Indices keys(long count) {
    return indices(count, Long.MAX_VALUE);
  }

  public Values values(long count) {
    return new Values(scratch(count, precision.byteSize()), precision);
  }

  public Strided dense(long rows, long cols) {
    return values(rows * cols).asMatrix(rows, cols);
  }

  private long scratch(long count, int width) {
    return call.scratch(Math.min(count, Long.MAX_VALUE / 2 / width) * width).address();
  }

  /** {@return an owner that is closed with this job} */
  public Owner temporaryOwner(String name) {
    Owner owner = call.newOwner(name);
    made.add(owner);
    call.hold(owner);
    return owner;
  }

  /** {@return an array that lasts as long as {@code owner}, whose users must keep order} */
  public Values values(Owner owner, long count) {
    return new Values(call.write(call.allocate(owner, type, count)).address(), precision);
  }

  /** {@return the same, for numbers up to {@code largest}} */
  public Indices indices(Owner owner, long count, long largest) {
    boolean wide = Indices.needsWide(largest);
    ElementType<?> index = wide ? I64.TYPE : I32.TYPE;
    return new Indices(call.write(call.allocate(owner, index, count)).address(), wide);
  }

  /** {@return a buffer for the user, which is closed with this job unless that is finished} */
  public <T extends Element> DeviceBuffer<T> result(ElementType<T> elements, long length) {
    DeviceBuffer<T> buffer = call.allocate(elements, length);
    results.add(buffer);
    return buffer;
  }

  /** {@return {@code answer}, whose buffers now outlive this job} */
  public <V> V finish(V answer) {
    results.clear();
    return answer;
  }

  /** Lets an owner of this job outlive it. */
  public void keep(Owner owner) {
    made.remove(owner);
  }

  /** Sets every byte of an array. */
  public void fill(long address, long byteSize, int value) {
    if (byteSize > 0) {
      call.backend().fillBytes(address, (byte) value, byteSize);
    }
  }

  public void copy(Values source, Values target, long count) {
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

  /** Sets an array to 0, 1, 2 and so on. */
  public void countUp(Indices target, long count) {
    Evaluation.store(
        call,
        Layouts.positions(new long[] {count}, Axes.ALL).cast(target.kind()),
        Region.of(target.vector(count)));
  }

  @Cpp(
      """
      index_t index = (index_t)((unsigned long long)source[i] + shift);
      target.set(i, target.wide ? index : greater(-1, lesser(index, 0x7fffffff)));
      """)
  private record CopyIndices(Indices source, long shift, Indices target) implements Step {
    @Override
    public void at(long i) {
      long index = source.get(i) + shift;
      target.set(i, target.wide() ? index : Math.clamp(index, -1, Integer.MAX_VALUE));
    }
  }

  /** {@return one index} This is the only way by which an algorithm learns of the device's data. */
  public long fetch(Indices array, long position) {
    long bits = call.fetch(array.from(position).address(), array.width());
    return array.wide() ? bits : (int) bits;
  }

  @Override
  public void close() {
    try (call) {
      made.forEach(Owner::close);
      results.forEach(DeviceBuffer::close);
    }
  }
}
