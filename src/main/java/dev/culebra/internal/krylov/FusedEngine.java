package dev.culebra.internal.krylov;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.sparse.CsrMatrix;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs a recurrence on a GPU. The device tests for the end and logs each residual, and kernels
 * behind the end do nothing, so the host can queue iterations in batches and still count exactly.
 */
final class FusedEngine<T extends Numeric<?>> extends Engine<T> {
  static final int THREADS = 256;

  /** The log is a ring of two batches: a breakdown is written one place past its iteration. */
  static final int LOG_LENGTH = 1024;

  private static final int LONGEST_BATCH = LOG_LENGTH / 2;

  /**
   * Batches grow until they take this long. Behind the end, an operator that is called still works.
   */
  private static final long CALLING_BATCH_NANOS = 500_000;

  private static final long FUSED_BATCH_NANOS = 10_000_000;

  /** Up to here, launching a stage costs more than waiting at a barrier in a sparser grid. */
  private static final int RESIDENT_TILES_PER_PROCESSOR = 6;

  /** The bound that {@code iterate} is compiled for. */
  static final int RESIDENT_BLOCKS_PER_PROCESSOR = 2;

  /** Capturing and instantiating a graph costs about as much as launching this many iterations. */
  private static final int ITERATIONS_BEFORE_GRAPH = 4;

  /** The scalars' room, and that of the counters and flags around them. */
  private static final int CONTROL_OVERHEAD = 4;

  private final @Nullable RowTiles tiles;
  private final FusedProgram program;
  private final int processors;

  /** The blocks that the problem can keep busy. */
  private final long pieces;

  private final DeviceBuffer<C128> control;
  private final DeviceBuffer<C128> partials;
  private final DeviceBuffer<F64> log;
  private final KernelSource source;
  private boolean resident;
  private @Nullable DeviceGraph graph;
  private int launchedDirectly;
  private int batch;
  private double lastResidual;
  private int iteration;
  private double target;

  FusedEngine(Problem<T> problem) {
    super(problem);
    tiles =
        problem.operator() instanceof CsrMatrix<T> csr && problem.isSquare()
            ? RowTiles.of(stream, SparseOperand.of(csr).stored())
            : null;
    program =
        FusedProgram.of(
            problem.recurrence(), tiles != null, problem.diagonal() != null && problem.isSquare());
    source = program.source(precision);
    processors = stream.device().properties().processors();
    pieces = Math.max(Math.ceilDiv(problem.order(), THREADS), tiles == null ? 0 : tiles.count());
    resident =
        program.isWhollyFused() && pieces <= (long) RESIDENT_TILES_PER_PROCESSOR * processors;
    batch = program.isWhollyFused() ? 16 : 2;
    int registers = problem.recurrence().registers;
    control = stream.allocate(C128.TYPE, registers + CONTROL_OVERHEAD);
    int mostBlocks =
        blocks(
            program.stages.stream()
                .mapToInt(stage -> stage.blocksPerProcessor(precision))
                .max()
                .orElseThrow());
    partials = stream.allocate(C128.TYPE, (registers + 2L * problem.basisColumns()) * mostBlocks);
    log = stream.allocate(F64.TYPE, LOG_LENGTH);
  }

  private int blocks(int perProcessor) {
    return Math.clamp(pieces, 1, perProcessor * processors);
  }

  @Override
  public void start(double target, double threshold) {
    this.target = target;
    iteration = 0;
    lastResidual = 1;
    try (Call call = Call.begin(stream)) {
      launch(call, "reset").arg(target).arg(threshold).run(1, 1);
    }
    runStages(0, program.firstRepeated);
  }

  @Override
  public Progress advance(int limit) {
    long began = System.nanoTime();
    int steps = Math.min(limit, LONGEST_BATCH - iteration % LONGEST_BATCH);
    if (resident) {
      try (Call call = Call.begin(stream)) {
        // Refused where the GPU is partitioned or has no cooperative launch.
        resident =
            launch(call, "iterate")
                .arg(steps)
                .tryRunTogether(blocks(RESIDENT_BLOCKS_PER_PROCESSOR), THREADS);
      }
    }
    if (!resident) {
      steps = Math.min(steps, Math.min(batch, expectedSteps()));
      for (int i = 0; i < steps; i++) {
        queueIteration();
      }
    }
    double[] entries = stream.download(log.slice(iteration % LOG_LENGTH, steps));
    long allowed = program.isWhollyFused() ? FUSED_BATCH_NANOS : CALLING_BATCH_NANOS;
    if (steps == batch && batch < LONGEST_BATCH && System.nanoTime() - began < allowed) {
      batch *= 2;
    }
    return read(entries);
  }

  /** {@return the iterations left at the mean rate so far} The first residual is about 1. */
  private int expectedSteps() {
    return lastResidual >= 1
        ? Integer.MAX_VALUE
        : (int) Math.max(2, iteration * (Math.log(target) / Math.log(lastResidual) - 1));
  }

  /** The entries behind a stop were not written. */
  private Progress read(double[] entries) {
    int count = 0;
    int cause = 0;
    while (count < entries.length) {
      if (entries[count] < 0) {
        cause = (int) -entries[count];
        break;
      }
      lastResidual = entries[count++];
      if (lastResidual <= target) {
        break;
      }
    }
    iteration += count;
    return new Progress(Arrays.copyOf(entries, count), cause);
  }

  private void queueIteration() {
    if (graph == null && launchedDirectly >= ITERATIONS_BEFORE_GRAPH && problem.isCapturable()) {
      graph =
          problem
              .parts()
              .make(
                  () ->
                      stream.capture(
                          () -> runStages(program.firstRepeated, program.stages.size())));
    }
    if (graph == null) {
      runStages(program.firstRepeated, program.stages.size());
      launchedDirectly++;
    } else {
      graph.launch();
    }
  }

  private void runStages(int from, int to) {
    for (int i = from; i < to; i++) {
      Statement.Apply called = program.stages.get(i).call;
      if (called != null) {
        call(called);
      } else {
        try (Call call = Call.begin(stream)) {
          launch(call, "stage" + i)
              .run(blocks(program.stages.get(i).blocksPerProcessor(precision)), THREADS);
        }
      }
    }
  }

  /** {@return a launch whose first argument is the {@code Problem} of {@code krylov.cuh}} */
  private Launch launch(Call call, String kernel) {
    GpuStream gpu = (GpuStream) call.backend();

    InverseDiagonal<T> diagonal = problem.diagonal();
    Compressed matrix = tiles == null ? null : tiles.matrix().read(call);
    long[] fields = {
      problem.order(),
      stride,
      problem.basisColumns(),
      hessenberg.length() / 2,
      tiles == null ? 0 : tiles.count(),
      call.write(work).address(),
      call.write(basis).address(),
      call.write(hessenberg).address(),
      call.write(control).address(),
      call.write(log).address(),
      call.write(partials).address(),
      diagonal == null ? 0 : diagonal.read(call),
      tiles == null ? 0 : call.read(tiles.bounds()).address(),
      matrix == null ? 0 : matrix.offsets().address(),
      matrix == null ? 0 : matrix.columns().address(),
      matrix == null ? 0 : matrix.values().address()
    };
    return gpu.launch(call, source, kernel).words(fields);
  }
}
