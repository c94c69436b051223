package dev.culebra.internal.csr;

import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The storage of a sparse matrix. Once it is made, its indices are valid, ascend within each row,
 * and never change: no user can reach them. They have 32 bits wherever that is enough.
 */
public final class Csr {
  /**
   * Names something that a back end prepares for a pattern. Make one as a constant.
   *
   * @param <V> its type
   */
  public static final class Key<V> {}

  /** Whether some row, and some column, has too many entries to add up in single precision. */
  public record LongLines(boolean rows, boolean columns) {
    public static final LongLines NONE = new LongLines(false, false);
  }

  volatile LongLines longLines = LongLines.NONE;

  private final Owner owner;
  public final DeviceBuffer<?> offsets;
  public final DeviceBuffer<?> columns;
  private final DeviceBuffer<?> values;
  private final Compressed arrays;
  private final Map<Key<?>, Object> prepared = new ConcurrentHashMap<>();

  private Csr(Call call, Owner owner, ElementType<?> type, long rows, long cols, long nnz) {
    boolean wide = Indices.needsWide(Math.max(nnz, Math.max(rows, cols)));
    ElementType<?> indexType = wide ? I64.TYPE : I32.TYPE;
    this.owner = owner;
    offsets = call.allocate(owner, indexType, rows + 1);
    columns = call.allocate(owner, indexType, nnz);
    values = call.allocate(owner, type, nnz);
    arrays =
        new Compressed(
            rows,
            cols,
            nnz,
            new Indices(call.write(offsets).address(), wide),
            new Indices(call.write(columns).address(), wide),
            new Values(call.write(values).address(), Precision.of(type)));
  }

  /** {@return a matrix whose arrays are still to be filled} It is closed with the job. */
  public static Csr temporary(Job job, long rows, long cols, long nnz) {
    Owner owner = job.temporaryOwner("a sparse matrix or solver");
    return new Csr(job.call(), owner, job.type(), rows, cols, nnz);
  }

  /** {@return this, which now outlives the job that made it} */
  public Csr keep(Job job) {
    job.keep(owner);
    return this;
  }

  /** {@return the arrays, which now last as long as {@code whole}, whose users must keep order} */
  public Compressed giveTo(Job job, Owner whole) {
    whole.adopt(keep(job).owner);
    return write(job.call());
  }

  public void note(LongLines found) {
    longLines = found;
  }

  /** {@return the arrays, for a call that only reads them} */
  public Compressed read(Call call) {
    call.hold(owner);
    call.read(offsets);
    call.read(columns);
    call.read(values);
    return arrays;
  }

  /** {@return the arrays, for a call that changes the values} */
  public Compressed write(Call call) {
    read(call);
    call.write(values);
    return arrays;
  }

  @SuppressWarnings("unchecked") // only prepare() stores, under the same key
  public <V> @Nullable V prepared(Key<V> key) {
    return (V) prepared.get(key);
  }

  /** {@return what is kept under {@code key}: this value, unless another thread was first} */
  public <V> V prepare(Key<V> key, V value) {
    prepared.putIfAbsent(key, value);
    return Objects.requireNonNull(prepared(key));
  }

  public Owner owner() {
    return owner;
  }

  public DeviceBuffer<?> values() {
    return values;
  }

  public ElementType<?> type() {
    return values.type();
  }

  public long rows() {
    return arrays.rows();
  }

  public long cols() {
    return arrays.cols();
  }

  public long nnz() {
    return arrays.nnz();
  }
}
