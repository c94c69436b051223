package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import dev.culebra.sparse.SparseMatrix;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.sparse.ZeroPivotException.Kind;
import java.util.function.Function;

/**
 * The reciprocals of a matrix's diagonal, which stand behind a Jacobi preconditioner.
 *
 * @param <T> the element type
 */
public final class InverseDiagonal<T extends Numeric<?>> {

  private final Owner owner;
  private final DeviceBuffer<T> values;
  private final Precision precision;

  private InverseDiagonal(Owner owner, DeviceBuffer<T> values) {
    this.owner = owner;
    this.values = values;
    this.precision = Precision.of(values.type());
  }

  /** {@return the public object that {@code facade} makes, owned by the present scope} */
  public static <T extends Numeric<?>, F> F of(
      DeviceStream stream, SparseMatrix<T> matrix, Function<InverseDiagonal<T>, F> facade) {
    try (Job job = Job.blocking(stream, matrix.type(), "making a Jacobi preconditioner")) {
      Call call = job.call();
      return call.build(
          "a Jacobi preconditioner",
          owner -> {
            DeviceBuffer<T> values = call.allocate(owner, matrix.type(), matrix.rows());
            invert(job, SparseOperand.of(matrix), Strided.write(call, values));
            return facade.apply(new InverseDiagonal<>(owner, values));
          });
    }
  }

  /** Takes the diagonal of a matrix of the same order. If that is refused, the old one stays. */
  public void refactor(DeviceStream stream, SparseMatrix<T> matrix) {
    Checks.type(values, matrix.type());
    try (Job job = Job.blocking(stream, matrix.type(), "refactoring a Jacobi preconditioner")) {
      job.call().hold(owner);
      Strided target = Strided.write(job.call(), values);
      Strided fresh = job.dense(order(), 1);
      invert(job, SparseOperand.of(matrix), fresh);
      Moves.copy(job.call(), fresh, target);
    }
  }

  private static void invert(Job job, SparseOperand a, Strided target) {
    Compressed stored = a.stored().read(job.call());
    Strided seen = target.conjugatedIf(a.conjugated());
    FailedCheck fault =
        FailedCheck.find(job, a.rows(), report -> new InvertDiagonal(stored, seen, report));
    if (fault != null) {
      Kind kind = fault.position() % 2 == 1 ? Kind.NUMERICAL : Kind.STRUCTURAL;
      throw new ZeroPivotException(fault.position() / 2, kind, "the Jacobi preconditioner");
    }
  }

  /** Reports twice a row that has no finite, nonzero inverse, plus 1 if its entry is stored. */
  @Cpp(
      """
      index_t at = a.find(i, i);
      scalar_t entry = at < 0 ? make_scalar(0) : a.values[at], inverse = make_scalar(1) / entry;
      if (is_finite(entry) && is_finite(inverse)) target.set(i, 0, inverse);
      else report.add(0, 2 * i + (at >= 0));
      """)
  private record InvertDiagonal(Compressed a, Strided target, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long row) {
      long at = a.find(row, row);
      Num entry = at < 0 ? Num.ZERO : a.values().get(at);
      Num inverse = Num.ONE.over(entry);
      if (entry.isFinite() && Double.isFinite(a.values().rounded(inverse.size()))) {
        target.set(row, 0, inverse);
      } else {
        report.add(0, 2 * row + (at >= 0 ? 1 : 0));
      }
    }
  }

  public long order() {
    return values.length();
  }

  long read(Call call) {
    call.hold(owner);
    return call.read(values).address();
  }

  /** Sets {@code z} to {@code r} over the diagonal. Both have its length. */
  public void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z) {
    Checks.sameOrDisjoint("z", z, "r", r);
    try (Call call = Call.begin(stream)) {
      long factors = read(call);
      Strided output = Strided.write(call, z);
      Strided source = Strided.read(call, r);
      Job.STEPS
          .on(call)
          .run(call, precision, order(), new Scale(new Values(factors, precision), source, output));
    }
  }

  @Cpp("target.set(i, 0, factors[i] * source.get(i, 0));\n")
  private record Scale(Values factors, Strided source, Strided target) implements Step {
    @Override
    public void at(long i) {
      target.set(i, 0, factors.get(i).times(source.get(i, 0)));
    }
  }

  public void close() {
    owner.close();
  }
}
