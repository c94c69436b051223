package dev.culebra.internal.multigrid;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I8;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.Patterns;
import dev.culebra.internal.sparse.Products;
import dev.culebra.internal.sparse.Substitution;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.StepSource;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.sparse.SparseMatrix;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The levels of a multigrid preconditioner, over a private copy of the matrix. A cycle changes
 * their work vectors, so each call writes to one buffer, which makes the gate keep calls apart.
 */
public final class Hierarchy {
  public static final Family<?> FAMILY =
      StepSource.family(
          Aggregates.class,
          CoarseInverse.class,
          Factor.class,
          Interpolation.class,
          Links.class,
          Mode.class,
          NearNullSpace.class,
          Nodes.class,
          Phases.class,
          Rows.class,
          Smoother.class,
          SortedProduct.class,
          Survey.class);

  private static final String NAME = "a multigrid preconditioner";

  private final Csr matrix;
  private final DeviceBuffer<?> guard;
  private final @Nullable Level finest;
  private final int degree;

  /** What a user chose. What is null is found from the matrix. */
  public record Choices(
      @Nullable Integer blockSize,
      @Nullable DeviceMatrix<?> nearNullSpace,
      @Nullable Double strength,
      int degree) {}

  private Hierarchy(Job job, SparseOperand a, Choices choices) {
    Strided given =
        choices.nearNullSpace == null ? null : Strided.read(job.call(), choices.nearNullSpace);
    matrix = Algebra.copy(job, a);
    degree = choices.degree;
    Owner owner = matrix.owner();
    guard = job.call().allocate(owner, I8.TYPE, 1);
    owner.awaitOnClose(guard);
    Compressed rows = enter(job.call());
    Rows.of(rows).requireDiagonal(job, NAME);
    finest = rows.rows() == 0 ? null : Setup.build(job, owner, rows, choices, given);
  }

  /** {@return the public object that {@code facade} makes, owned by the present scope} */
  public static <F> F of(
      DeviceStream stream, SparseMatrix<?> a, Choices choices, Function<Hierarchy, F> facade) {
    SparseOperand operand = Substitution.square(SparseOperand.of(a), NAME);
    if (choices.blockSize != null && a.rows() % choices.blockSize != 0) {
      throw new IllegalArgumentException(
          "a has order "
              + a.rows()
              + ", which is no multiple of the block size "
              + choices.blockSize);
    }
    if (choices.nearNullSpace != null) {
      Checks.type(choices.nearNullSpace, a.type());
      Checks.sameSize(
          "the near-null space's height", choices.nearNullSpace.rows(), "a's order", a.rows());
    }
    try (Job job = Job.blocking(stream, a.type(), "making " + NAME)) {
      Hierarchy hierarchy = new Hierarchy(job, operand, choices);
      F made = facade.apply(hierarchy);
      hierarchy.matrix.keep(job).owner().standFor(made);
      return made;
    }
  }

  private Compressed enter(Call call) {
    Compressed rows = matrix.write(call);
    call.write(guard);
    return rows;
  }

  public void refactor(DeviceStream stream, SparseMatrix<?> a) {
    SparseOperand operand = SparseOperand.of(a);
    Patterns.requireShape(matrix, operand, NAME);
    try (Job job = Job.blocking(stream, matrix.type(), "giving new values to " + NAME)) {
      Compressed own = enter(job.call());
      Compressed given = Algebra.rowsOf(job, operand);
      Patterns.requireSame(job, own, given, Indices.NONE, NAME);
      Rows.of(given).requireDiagonal(job, NAME);
      if (finest != null) {
        job.copy(given.values(), own.values(), own.nnz());
        finest.smoother.refresh(job, null, null);
        finest.refresh(job);
      }
    }
  }

  public void apply(DeviceStream stream, DeviceVector<?> r, DeviceVector<?> z) {
    Products.requireFit(SparseOperand.of(matrix), "r", r, "z", z);
    boolean inPlace = Checks.sameOrDisjoint("z", z, "r", r);
    try (Job job = Job.queued(stream, matrix.type())) {
      Strided input = Strided.read(job.call(), r);
      Strided output = Strided.write(job.call(), z);
      enter(job.call());
      if (finest != null) {
        Strided target = output.isPacked() && !inPlace ? output : job.dense(output.rows(), 1);
        finest.cycle(job, degree, Moves.packed(job.call(), input).values(), target.values());
        Moves.copy(job.call(), target, output);
      }
    }
  }

  /** {@return what {@code describe} makes of each level's rows and entries, finest first} */
  public <L> List<L> levels(BiFunction<Long, Long, L> describe) {
    if (finest == null) {
      return List.of(describe.apply(0L, 0L));
    }
    return Stream.iterate(finest, Objects::nonNull, Level::next)
        .map(level -> describe.apply(level.a.rows(), level.a.nnz()))
        .toList();
  }

  public void close() {
    matrix.owner().close();
  }
}
