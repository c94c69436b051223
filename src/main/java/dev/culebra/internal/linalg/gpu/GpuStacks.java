package dev.culebra.internal.linalg.gpu;

import static dev.culebra.internal.gpu.KernelSource.define;

import dev.culebra.DeviceProperties;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.linalg.spi.Decompositions;
import dev.culebra.internal.linalg.spi.StackBackend;
import dev.culebra.internal.linalg.spi.Systems;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.RecordKernels;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Launches the kernels that give each matrix of a stack a thread or a block. */
public record GpuStacks(DeviceProperties device) implements StackBackend {
  private static final String LU = "stack_lu.cu";
  private static final String SVD = "stack_svd.cu";

  /** A thread solves for one right-hand side after another, so it takes only so many. */
  private static final int MOST_SIDES_IN_REGISTERS = 64;

  /** A block solves for so many at once. */
  private static final int GROUP = 16;

  /** A block's vote may take shared memory of its own. */
  private static final int RESERVED_BYTES = 1024;

  private static final int MOST_BLOCKS = 1 << 20;

  private static final String CONSTANTS =
      Stream.of(Systems.Fault.values())
              .map(fault -> define(fault.name(), fault.code))
              .collect(Collectors.joining())
          + define("FAULTS", Systems.Fault.COUNT)
          + define("QUEUED_NOT_FINITE", QueuedError.NOT_FINITE.code)
          + define("QUEUED_SINGULAR", QueuedError.SINGULAR.code)
          + define("EVEN", Tolerances.EVEN)
          + define("SETTLED", Tolerances.SETTLED)
          + define("MOST_SWEEPS", Tolerances.MOST_SWEEPS)
          + define("MOST_MOMENTUM", Tolerances.MOST_MOMENTUM)
          + define("ROUNDINGS", Tolerances.ROUNDINGS)
          + define("MOST_ERROR", Tolerances.MOST_ERROR);

  /** The order is 0 where a block shares a matrix. */
  private static RecordKernels lu(
      Precision precision, int order, boolean inShared, boolean solves) {
    return new RecordKernels(
        LU,
        Systems.class,
        precision,
        CONSTANTS
            + define("SAFE", Tolerances.safeExponent(precision))
            + define("ORDER", order)
            + define("IN_SHARED", inShared ? 1 : 0)
            + define("SOLVES", solves ? 1 : 0));
  }

  /** {@return a sample of each form of its kernels} */
  public static List<KernelSource> kernels() {
    List<KernelSource> all = new ArrayList<>(RecordKernels.all(SVD, Decompositions.class));
    for (Precision precision : Precision.values()) {
      all.add(lu(precision, 3, false, precision.isSingle()));
      all.add(lu(precision, 0, precision.isComplex(), !precision.isSingle()));
    }
    return all;
  }

  @Override
  public int largestOrder() {
    return 512;
  }

  @Override
  public void eliminate(Job job, Systems systems) {
    Precision precision = job.precision();
    int n = systems.order();
    long sides = systems.x().first().cols();
    if (n <= (precision.isComplex() ? 4 : 8) && sides <= MOST_SIDES_IN_REGISTERS) {
      lu(precision, n, false, systems.solves())
          .launch(job, "run", systems)
          .forEach(systems.count());
      return;
    }
    long group = Math.clamp(sides, 2, GROUP);
    long vectorBytes = Math.ceilDiv(n, 4) * 4L * 3 * (Double.BYTES + Integer.BYTES);
    Rooms rooms =
        rooms(
            job, systems.count(), vectorBytes + ((n | 1) * (n + group) + n) * precision.byteSize());
    int threads = n <= 32 ? 32 : n <= 64 ? 128 : rooms.areShared() ? 256 : 1024;
    int across = Math.min(32, Integer.highestOneBit(2 * n - 1));
    rooms.run(
        lu(precision, 0, rooms.areShared(), systems.solves())
            .launch(job, "run", systems)
            .arg(group),
        across,
        threads / across);
  }

  @Override
  public void svd(Job job, Decompositions batch) {
    long height = batch.a().rows() + (batch.u().isPresent() ? batch.width() : 0);
    Rooms rooms =
        rooms(job, batch.count(), ((height | 1) + 1) * batch.width() * job.precision().byteSize());
    rooms.run(RecordKernels.launch(job, SVD, "run", batch), 32, 1);
  }

  /** Where each block keeps its matrix: in shared memory, or if there is an address, from there. */
  private record Rooms(int blocks, long address, long bytes) {
    boolean areShared() {
      return address == 0;
    }

    void run(Launch launch, int across, int down) {
      launch
          .arg(address)
          .arg(bytes)
          .run(blocks, 1, 1, across, down, 1, areShared() ? (int) bytes : 0);
    }
  }

  private Rooms rooms(Job job, long count, long least) {
    long bytes = Math.ceilDiv(least, 128) * 128;
    if (bytes <= device.sharedMemoryBytesPerBlock() - RESERVED_BYTES) {
      return new Rooms((int) Math.min(count, MOST_BLOCKS), 0, bytes);
    }
    int blocks = (int) Math.min(count, 4L * device.processors());
    return new Rooms(blocks, job.call().scratch(blocks * bytes).address(), bytes);
  }
}
