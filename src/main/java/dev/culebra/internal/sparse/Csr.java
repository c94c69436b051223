package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.internal.Call;
import dev.culebra.internal.Owner;
import dev.culebra.internal.Precision;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The storage of a sparse matrix. Once it is made, its indices are valid, ascend within each row,
 * and never change: no user can reach them. They have 32 bits wherever that is enough.
 */
public final class Csr {
  private static volatile @Nullable Function<Object, Csr> unwrapper;

  private final Owner owner;
  final DeviceBuffer<?> offsets;
  final DeviceBuffer<?> columns;
  private final DeviceBuffer<?> values;
  private final Compressed arrays;
  private final Map<Object, Object> prepared = new ConcurrentHashMap<>();

  Csr(Call call, Owner owner, ElementType<?> type, long rows, long cols, long nnz) {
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

  /** Called once by the public class, which has no other way to show its storage to us alone. */
  public static void unwrapWith(Function<Object, Csr> function) {
    unwrapper = function;
  }

  /** {@return the storage of a {@code CsrMatrix}} */
  public static Csr of(Object csrMatrix) {
    return Objects.requireNonNull(unwrapper).apply(csrMatrix);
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

  /** {@return what back ends have prepared for this pattern, under keys of their own} */
  public Map<Object, Object> prepared() {
    return prepared;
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
