package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.Sorted;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;

/**
 * A matrix, and for each of its entries the triplets that add up to it. Gathering them needs no
 * atomic additions, so the sums are the same in each run.
 */
public final class Reassembly {
  private final Owner owner;
  private final Csr matrix;
  private final long count;
  private final DeviceBuffer<?> order;
  private final DeviceBuffer<?> starts;

  /** The owner takes over the matrix. */
  public Reassembly(Job job, Owner owner, Imports.Triplets triplets) {
    this.owner = owner;
    count = triplets.values().length();
    Sorted sorted =
        Assembly.sort(
            job, Imports.keys(job, triplets, true), count, triplets.rows() * triplets.cols());
    matrix =
        Assembly.build(
            job, triplets.rows(), triplets.cols(), sorted, Strided.of(triplets.values()));
    ElementType<?> index = Indices.needsWide(count) ? I64.TYPE : I32.TYPE;
    order = job.call().allocate(owner, index, count);
    starts = job.call().allocate(owner, index, matrix.nnz() + 1);
    job.copy(sorted.order(), 0, at(job.call().write(order)), count);
    job.run(
        matrix.nnz() + 1,
        new FindRuns(matrix.read(job.call()), sorted.keys(), count, at(job.call().write(starts))));
    owner.adopt(SparseFamily.publish(job, matrix).owner());
  }

  private Indices at(MemorySegment array) {
    return new Indices(array.address(), Indices.needsWide(count));
  }

  public Csr matrix() {
    return matrix;
  }

  public void assemble(DeviceStream stream, DeviceVector<?> values) {
    Checks.type(values, matrix.type());
    Imports.requireLength("values", values, count, "one for each triplet");
    Checks.disjoint("the matrix", matrix.values(), "values", values);
    try (Job job = Job.queued(stream, matrix.type())) {
      Call call = job.call();
      call.hold(owner);
      Values target = matrix.write(call).values();
      job.run(
          matrix.nnz(),
          new SumRuns(
              at(call.read(starts)), at(call.read(order)), Strided.read(call, values), target));
    }
  }

  public void close() {
    owner.close();
  }

  @Cpp(
      """
      index_t key = i == a.nnz ? a.rows * a.cols : a.row_of(i) * a.cols + a.columns[i];
      starts.set(i, keys.lower_bound(0, count, key));
      """)
  private record FindRuns(Compressed a, Indices keys, long count, Indices starts) implements Step {
    @Override
    public void at(long i) {
      long key = i == a.nnz() ? a.rows() * a.cols() : a.rowOf(i) * a.cols() + a.columns().get(i);
      starts.set(i, keys.lowerBound(0, count, key));
    }
  }

  @Cpp(
      """
      index_t at = starts[i], end = starts[i + 1];
      wide_t sum = to_wide(values.get(order[at], 0));
      LOOP while (++at < end) sum = sum + to_wide(values.get(order[at], 0));
      target[i] = from_wide(sum);
      """)
  private record SumRuns(Indices starts, Indices order, Strided values, Values target)
      implements Step {
    @Override
    public void at(long i) {
      Num sum = values.get(order.get(starts.get(i)), 0);
      for (long at = starts.get(i) + 1; at < starts.get(i + 1); at++) {
        sum = sum.plus(values.get(order.get(at), 0));
      }
      target.set(i, sum);
    }
  }
}
