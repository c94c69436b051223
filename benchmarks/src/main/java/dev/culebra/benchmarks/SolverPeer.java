package dev.culebra.benchmarks;

import dev.culebra.DeviceBuffer;
import dev.culebra.Element;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.MemoryPool;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.solve.Amg;
import dev.culebra.solve.AmgOptions;
import dev.culebra.solve.Jacobi;
import dev.culebra.solve.PreparedSolver;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.Solver;
import dev.culebra.sparse.Assembler;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.IluOptions;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.Sparse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Solves of model problems, from a matrix on the device, and the sparse work that sets them up. */
final class SolverPeer extends ArrayPeer {
  /** For each work that has run, what it says of itself besides its time. */
  static final Map<List<String>, Facts> FACTS = new HashMap<>();

  private static final int MOST_STEPS = 20_000;

  private final Sparse sparse = stream.sparse();

  /**
   * {@code bytes} are those that a preconditioner keeps, or the most that a product took at once.
   * {@code entries} are those of all levels of multigrid, over the matrix's.
   */
  record Facts(int steps, long bytes, double entries) {}

  SolverPeer(String device) {
    super(device);
  }

  /** A name is what to do, the problem, and for a solve its preconditioner. */
  @Override
  public Work open(List<String> name) {
    Model model = Model.named(name.get(1));
    CsrMatrix<F64> a = stream.upload(model.a());
    return switch (name.getFirst()) {
      case "whole", "again", "refreshed" -> solve(name, model, a);
      case "square" -> square(name, a);
      case "square-again" -> {
        CsrMatrix<F64> c = sparse.multiply(a, a);
        yield repeat(() -> sparse.multiply(a, a, c), c.values().asArray());
      }
      case "assemble", "reassemble" -> assemble(a, name.getFirst().equals("reassemble"));
      case "steps", "prepared-steps" ->
          fewSteps(model, a, name.getFirst().equals("prepared-steps"));
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private Work solve(List<String> name, Model model, CsrMatrix<F64> a) {
    DeviceBuffer<F64> b = stream.upload(model.b());
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, a.rows());
    Solver<Numeric<?>> method =
        (model.kind().equals("convection") ? Solver.bicgstab() : Solver.cg())
            .tolerance(model.tolerance())
            .maxIterations(MOST_STEPS);
    Supplier<Preconditioner<F64>> maker = preconditioner(name.get(2), model, a);
    Preconditioner<F64> kept = name.getFirst().equals("whole") ? null : maker.get();
    boolean[] converged = new boolean[1];
    Runnable once =
        () -> {
          try (Scope _ = stream.scope()) {
            long before = stream.device().pool().usage().usedBytes();
            Preconditioner<F64> inverse = kept == null ? maker.get() : kept;
            if (name.getFirst().equals("refreshed") && inverse instanceof Amg<F64> amg) {
              amg.refactor(stream, a);
            }
            long bytes = stream.device().pool().usage().usedBytes() - before;
            stream.fill(x, 0);
            SolveResult result = method.preconditioner(inverse).solve(stream, a, b, x);
            converged[0] = result.converged();
            double entries =
                inverse instanceof Amg<F64> amg
                    ? amg.levels().stream().mapToDouble(Amg.Level::nnz).sum()
                    : 0;
            FACTS.put(name, new Facts(result.iterations(), bytes, entries / (double) a.nnz()));
          }
        };
    return Peer.work(Peer.loop(once), stream::synchronize, () -> converged[0] ? 1 : 0);
  }

  private Supplier<Preconditioner<F64>> preconditioner(String name, Model model, CsrMatrix<F64> a) {
    double[] motions = model.rigidMotions();
    AmgOptions options =
        motions.length == 0
            ? AmgOptions.DEFAULT
            : AmgOptions.DEFAULT
                .blockSize(3)
                .nearNullSpace(stream.upload(motions).asRowMajor(a.rows(), 6));
    return switch (name) {
      case "amg" -> () -> Amg.of(stream, a, options);
      case "bare-amg" -> () -> Amg.of(stream, a);
      case "jacobi" -> () -> Jacobi.of(stream, a);
      case "ilu0" -> () -> sparse.ilu0(a);
      case "multicolour" -> () -> sparse.ilu0(a, IluOptions.DEFAULT.multicolour());
      case "8-colours" -> () -> sparse.ilu0(a, IluOptions.DEFAULT.multicolour(8));
      default -> () -> sparse.ilu0(a, IluOptions.DEFAULT.sweeps(Integer.parseInt(name)));
    };
  }

  private Work square(List<String> name, CsrMatrix<F64> a) {
    MemoryPool pool = stream.device().pool();
    stream.synchronize();
    pool.trim();
    long before = pool.usage().reservedBytes();
    CsrMatrix<F64> c = sparse.multiply(a, a);
    FACTS.put(name, new Facts(0, pool.usage().reservedBytes() - before, 0));
    return repeat(() -> sparse.multiply(a, a).close(), c.values().asArray());
  }

  /** Each entry comes as two triplets that lie far apart. */
  private Work assemble(CsrMatrix<F64> a, boolean again) {
    CooArrays<F64, I32> once = sparse.toCoo(a, I32.TYPE);
    CooArrays<F64, I32> triplets =
        new CooArrays<>(
            a.rows(),
            a.cols(),
            twice(once.rowIndices()),
            twice(once.columns()),
            twice(once.values()));
    Assembler<F64> assembler = sparse.assembler(triplets);
    return repeat(
        again
            ? () -> assembler.assemble(stream, triplets.values())
            : () -> sparse.matrix(triplets).close(),
        assembler.matrix().values().asArray());
  }

  private <T extends Element> DeviceBuffer<T> twice(DeviceBuffer<T> source) {
    DeviceBuffer<T> both = stream.allocate(source.type(), 2 * source.length());
    stream.copy(source, both.slice(0, source.length()));
    stream.copy(source, both.slice(source.length(), source.length()));
    return both;
  }

  private Work fewSteps(Model model, CsrMatrix<F64> a, boolean prepare) {
    DeviceBuffer<F64> b = stream.upload(model.b());
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, a.rows());
    Solver<F64> solver = Solver.cg().maxIterations(3).preconditioner(Jacobi.of(stream, a));
    PreparedSolver<F64> prepared = solver.prepare(stream, a);
    return repeat(
        () -> {
          stream.fill(x, 0);
          SolveResult _ = prepare ? prepared.solve(b, x) : solver.solve(stream, a, b, x);
        },
        x.asArray());
  }
}
