package dev.culebra.internal.sparse;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;

/** Labels as a matrix, so that transposes and products can sort and join them. */
public final class Grouping {
  private Grouping() {}

  /** {@return a matrix with a 1 in each row, in the column of its label unless that is negative} */
  public static Compressed byItem(Job job, Indices labels, long count, long groups) {
    return matrixByItem(job, labels, count, groups).read(job.call());
  }

  /** {@return the same, as storage that can outlive the job} */
  public static Csr matrixByItem(Job job, Indices labels, long count, long groups) {
    Indices places = job.indices(count + 1, count);
    job.run(count, new MarkLabelled(labels, places));
    Csr result = Csr.temporary(job, count, groups, Counts.positions(job, places, count));
    job.run(count + 1, new ListLabels(labels, places, result.write(job.call())));
    return result;
  }

  /** {@return the transpose of that: a row for each group, whose columns are its members} */
  public static Compressed byGroup(Job job, Indices labels, long count, long groups) {
    return Algebra.copy(job, byItem(job, labels, count, groups), true, false).read(job.call());
  }

  @Cpp("marks.set(i, labels[i] >= 0);\n")
  private record MarkLabelled(Indices labels, Indices marks) implements Step {
    @Override
    public void at(long i) {
      marks.set(i, labels.get(i) >= 0 ? 1 : 0);
    }
  }

  @Cpp(
      """
      target.offsets.set(i, places[i]);
      if (i == target.rows || labels[i] < 0) return;
      target.columns.set(places[i], labels[i]);
      target.values[places[i]] = make_scalar(1);
      """)
  private record ListLabels(Indices labels, Indices places, Compressed target) implements Step {
    @Override
    public void at(long i) {
      target.offsets().set(i, places.get(i));
      if (i < target.rows() && labels.get(i) >= 0) {
        target.columns().set(places.get(i), labels.get(i));
        target.values().set(places.get(i), Num.ONE);
      }
    }
  }
}
