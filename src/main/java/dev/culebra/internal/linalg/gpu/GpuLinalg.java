package dev.culebra.internal.linalg.gpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.MissingFunctionException;
import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.gpu.BatchPieces;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Handles;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.gpu.VendorHandle;
import dev.culebra.internal.linalg.spi.Dense;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The dense factorisations of either vendor. */
public final class GpuLinalg implements LinalgBackend {
  /** Beyond this order, a batch is done one matrix at a time. */
  private static final int LARGEST_BATCHED = 128;

  /** From these widths on, the polar SVD is the faster: with vectors, and without. */
  private static final int POLAR_WITH_VECTORS = 48;

  private static final int POLAR_FOR_VALUES = 96;

  /** Given no workspace, hipSOLVER goes on with that of its last call, which has been freed. */
  private static final long LEAST_WORKSPACE = 256;

  /** A batch's workspace is estimated from that of so many matrices. */
  private static final int SAMPLE = 16;

  /** A batch's workspace may be as large as the batch, or as this. */
  private static final long LEAST_BATCH_BYTES = 8L << 20;

  private final SolverTable table;
  private final SolverTable.Constants constants;
  private final boolean countsBytes;
  private final Handles<Handle> handles;

  private static final class Handle extends VendorHandle {
    final MemorySegment jacobi;

    Handle(GpuDevice device, SolverTable table, Owner parts) {
      super(device, table, parts);
      jacobi = create(parts, "CreateSyevjInfo", table::createSyevjInfo, table::destroySyevjInfo);
    }
  }

  private interface Query {
    int ask(MemorySegment handle, MemorySegment size);
  }

  private interface Run {
    int on(MemorySegment handle, MemorySegment work, int size);
  }

  public GpuLinalg(GpuStream stream, SolverTable table) {
    this.table = table;
    this.constants = table.constants();
    // On NVIDIA's GPUs, hipSOLVER passes on cuSOLVER's sizes.
    this.countsBytes =
        table.countsBytes() && !Vendor.isNvidia(stream.device().properties().architecture());
    this.handles =
        new Handles<>(
            stream, "a solver handle", parts -> new Handle(stream.device(), table, parts));
  }

  /** {@return the size of a workspace, in the table's unit} */
  private long sizeOf(Call call, Handle handle, String name, Query query) {
    MemorySegment answer = call.slot(VendorHandle.RESULT).fill((byte) 0);
    int status = query.ask(handle.handle(), answer);
    long size = answer.get(JAVA_LONG, 0);
    if (table.isOverflow(status) || (status == 0 && size > Integer.MAX_VALUE)) {
      throw new IllegalArgumentException(
          "the matrix is too large: " + table.prefix() + name + " counts its workspace in 32 bits");
    }
    handle.check(status, name + "_bufferSize");
    return Math.max(LEAST_WORKSPACE, size);
  }

  private long bytesOf(Job job, long size) {
    return countsBytes ? size : size * job.precision().byteSize();
  }

  private void withWorkspace(Job job, String routine, Query query, Run run) {
    String name = job.precision() + routine;
    try (Call call = job.call().nest()) {
      Handle handle = handles.take(call);
      long size = sizeOf(call, handle, name, query);
      MemorySegment work = call.scratch(bytesOf(job, size));
      handle.check(run.on(handle.handle(), work, (int) size), name);
      handle.checkLaunches(name);
    }
  }

  @Override
  public void getrf(Job job, Strided a, Indices pivots, Indices info) {
    var getrf = table.getrf(job.precision());
    Dense m = new Dense(a);
    withWorkspace(
        job,
        "getrf",
        (h, size) -> getrf.size().call(h, m.rows(), m.cols(), m.at(), m.ld(), size),
        (h, work, _) ->
            getrf
                .run()
                .call(
                    h, m.rows(), m.cols(), m.at(), m.ld(), work, pivots.pointer(), info.pointer()));
  }

  /** A batched routine gives each matrix few threads, so it pays only for enough of them. */
  private static boolean paysToBatch(Strided batch) {
    long count = batch.cols() / batch.rows();
    return batch.rows() <= LARGEST_BATCHED && count > 1 && count >= batch.rows() / 8;
  }

  @Override
  public void potrf(Job job, Strided batch, Indices info) {
    int n = (int) batch.rows();
    int count = (int) (batch.cols() / n);
    int ld = (int) batch.colStep();
    int lower = constants.lower();
    if (paysToBatch(batch)) {
      var batched = table.potrfBatched(job.precision());
      Indices pointers = pointers(job, batch);
      BatchPieces.forEach(
          count,
          BatchPieces.LARGEST,
          (first, size) -> {
            MemorySegment all = pointers.from(first).pointer();
            MemorySegment reports = info.from(first).pointer();
            withWorkspace(
                job,
                "potrfBatched",
                (h, out) -> batched.size().call(h, lower, n, all, ld, out, size),
                (h, work, room) ->
                    batched.run().call(h, lower, n, all, ld, work, room, reports, size));
          });
      return;
    }
    var potrf = table.potrf(job.precision());
    for (long item = 0; item < count; item++) {
      MemorySegment a = batch.columns(item * n, n).pointer();
      MemorySegment report = info.from(item).pointer();
      withWorkspace(
          job,
          "potrf",
          (h, size) -> potrf.size().call(h, lower, n, a, ld, size),
          (h, work, size) -> potrf.run().call(h, lower, n, a, ld, work, size, report));
    }
  }

  /** {@return the address of each matrix of a batch} */
  public static Indices pointers(Job job, Strided batch) {
    long count = batch.cols() / batch.rows();
    Indices all = job.keys(count);
    job.run(
        count, new Pointers(batch.address(), batch.rows() * batch.colStep() * batch.width(), all));
    return all;
  }

  @Cpp("all.set(i, first + i * pitch);\n")
  private record Pointers(long first, long pitch, Indices all) implements Step {
    @Override
    public void at(long i) {
      all.set(i, first + i * pitch);
    }
  }

  @Override
  public void geqrf(Job job, Strided a, Values tau) {
    var geqrf = table.geqrf(job.precision());
    Dense m = new Dense(a);
    MemorySegment info = unreadInfo(job);
    withWorkspace(
        job,
        "geqrf",
        (h, size) -> geqrf.size().call(h, m.rows(), m.cols(), m.at(), m.ld(), size),
        (h, work, size) ->
            geqrf
                .run()
                .call(h, m.rows(), m.cols(), m.at(), m.ld(), tau.pointer(), work, size, info));
  }

  /** For the routines that report only a bad argument, which their status does too. */
  private static MemorySegment unreadInfo(Job job) {
    return job.indices(1, 0).pointer();
  }

  @Override
  public void ungqr(Job job, Strided a, Values tau) {
    var ungqr = table.ungqr(job.precision());
    Dense m = new Dense(a);
    int k = m.cols();
    MemorySegment info = unreadInfo(job);
    withWorkspace(
        job,
        "ungqr",
        (h, size) -> ungqr.size().call(h, m.rows(), k, k, m.at(), m.ld(), tau.pointer(), size),
        (h, work, size) ->
            ungqr.run().call(h, m.rows(), k, k, m.at(), m.ld(), tau.pointer(), work, size, info));
  }

  private int mode(boolean vectors) {
    return vectors ? constants.withVectors() : constants.valuesOnly();
  }

  @Override
  public void eigh(Job job, Strided batch, boolean vectors, Values values, Indices info) {
    int n = (int) batch.rows();
    int count = (int) (batch.cols() / n);
    int ld = (int) batch.colStep();
    int mode = mode(vectors);
    int lower = constants.lower();
    if (paysToBatch(batch)) {
      jacobi(job, batch, mode, values, info);
      return;
    }
    var heevd = table.heevd(job.precision());
    for (long item = 0; item < count; item++) {
      MemorySegment a = batch.columns(item * n, n).pointer();
      MemorySegment w = values.from(item * n).pointer();
      MemorySegment report = info.from(item).pointer();
      withWorkspace(
          job,
          "heevd",
          (h, size) -> heevd.size().call(h, mode, lower, n, a, ld, w, size),
          (h, work, size) -> heevd.run().call(h, mode, lower, n, a, ld, w, work, size, report));
    }
  }

  /** cuSOLVER wants over a thousand elements for the smallest matrix, so a batch goes in pieces. */
  private void jacobi(Job job, Strided batch, int mode, Values values, Indices info) {
    int n = (int) batch.rows();
    int ld = (int) batch.colStep();
    int lower = constants.lower();
    var heevj = table.heevjBatched(job.precision());
    Handle handle = handles.take(job.call());
    MemorySegment settings = handle.jacobi;
    long sample =
        sizeOf(
            job.call(),
            handle,
            "heevjBatched",
            (h, out) ->
                heevj
                    .size()
                    .call(
                        h,
                        mode,
                        lower,
                        n,
                        batch.pointer(),
                        ld,
                        values.pointer(),
                        out,
                        settings,
                        SAMPLE));
    long allowed = Math.clamp(batch.byteSize(), LEAST_BATCH_BYTES, Integer.MAX_VALUE);
    int most = Math.clamp(allowed * SAMPLE / bytesOf(job, sample), 1, BatchPieces.LARGEST);
    BatchPieces.forEach(
        batch.cols() / n,
        most,
        (first, size) -> {
          MemorySegment a = batch.columns(first * n, n).pointer();
          MemorySegment w = values.from(first * n).pointer();
          MemorySegment reports = info.from(first).pointer();
          withWorkspace(
              job,
              "heevjBatched",
              (h, out) -> heevj.size().call(h, mode, lower, n, a, ld, w, out, settings, size),
              (h, work, room) ->
                  heevj
                      .run()
                      .call(h, mode, lower, n, a, ld, w, work, room, reports, settings, size));
        });
  }

  @Override
  public void svd(Job job, Strided a, Strided u, Values values, Strided vh, Indices info) {
    if (a.cols() >= (u.isPresent() ? POLAR_WITH_VECTORS : POLAR_FOR_VALUES)
        && tryPolar(job, a, u, values, vh, info)) {
      return;
    }
    var gesvd = table.gesvd(job.precision());
    Dense m = new Dense(a);
    byte thin = (byte) (u.isPresent() ? 'S' : 'N');
    MemorySegment reals = job.values(5 * a.cols()).pointer();
    withWorkspace(
        job,
        "gesvd",
        (h, size) -> gesvd.size().call(h, m.rows(), m.cols(), size),
        (h, work, size) ->
            gesvd
                .run()
                .call(
                    h,
                    thin,
                    thin,
                    m.rows(),
                    m.cols(),
                    m.at(),
                    m.ld(),
                    values.pointer(),
                    u.pointer(),
                    m.rows(),
                    vh.pointer(),
                    m.cols(),
                    work,
                    size,
                    reals,
                    info.pointer()));
  }

  /**
   * {@return whether the result can be kept} The routine perturbs a matrix that is nearly singular,
   * by far more than rounding does, and says so; or it gives up, or does not fit. It works on a
   * copy.
   */
  private boolean tryPolar(Job job, Strided a, Strided u, Values values, Strided vh, Indices info) {
    var gesvdp = table.gesvdp(job.precision());
    if (gesvdp == null) {
      return false;
    }
    try (Call call = job.call().nest();
        Arena arena = Arena.ofConfined()) {
      Strided copy = Moves.copyOf(call, a);
      Strided left = u.isPresent() ? u : job.dense(a.rows(), a.cols());
      Strided v = job.dense(a.cols(), a.cols());
      int mode = mode(u.isPresent());
      MemorySegment hostBytes = arena.allocate(JAVA_LONG);
      MemorySegment error = arena.allocate(JAVA_DOUBLE);
      Handle handle = handles.take(call);
      MemorySegment deviceBytes = arena.allocate(JAVA_LONG);
      int asked =
          gesvdp.size().call(handle.handle(), mode, copy, values, left, v, deviceBytes, hostBytes);
      if (table.isOverflow(asked)) {
        return false;
      }
      handle.check(asked, "Xgesvdp_bufferSize");
      long bytes = deviceBytes.get(JAVA_LONG, 0);
      MemorySegment work = call.scratch(bytes);
      MemorySegment hostWork = arena.allocate(hostBytes.get(JAVA_LONG, 0), 16);
      int status;
      try {
        status =
            gesvdp
                .run()
                .call(
                    handle.handle(),
                    mode,
                    copy,
                    values,
                    left,
                    v,
                    work,
                    bytes,
                    hostWork,
                    info,
                    error);
        handle.check(status == table.executionFailed() ? 0 : status, "Xgesvdp");
      } finally {
        call.synchronize();
      }
      boolean exact = status == 0 && job.fetch(info, 0) == 0 && error.get(JAVA_DOUBLE, 0) == 0;
      if (exact && vh.isPresent()) {
        Moves.copy(call, v.transposed().conjugatedIf(true), vh);
      }
      return exact;
    } catch (OutOfDeviceMemoryException noRoom) {
      // It takes six times the matrix, and QR iteration about three.
      return false;
    }
  }

  @Override
  public boolean tryGeev(Job job, Strided a, Values values, Strided vectors, Indices info) {
    SolverTable.Geev geev = table.geev(job.precision());
    if (geev == null) {
      return false;
    }
    try (Job inner = job.nest();
        Arena arena = Arena.ofConfined()) {
      Call call = inner.call();
      Strided room = vectors.isPresent() ? vectors : inner.dense(a.rows(), a.cols());
      Owner owner = inner.temporaryOwner("a solver's parameters");
      Handle handle = handles.take(call);
      MemorySegment params =
          handle.create(owner, "CreateParams", geev.createParams(), geev.destroyParams());
      var problem = new SolverTable.GeevProblem(params, mode(vectors.isPresent()), a, values, room);
      MemorySegment hostBytes = arena.allocate(JAVA_LONG);
      long bytes =
          handle.bufferSize(
              call,
              "Xgeev_bufferSize",
              size -> geev.size().call(handle.handle(), problem, size, hostBytes));
      MemorySegment work = call.scratch(Math.max(LEAST_WORKSPACE, bytes));
      MemorySegment hostWork = arena.allocate(hostBytes.get(JAVA_LONG, 0), LEAST_WORKSPACE);
      try {
        handle.check(
            geev.run().call(handle.handle(), problem, work, bytes, hostWork, info), "Xgeev");
      } finally {
        call.synchronize();
      }
      return true;
    } catch (MissingFunctionException older) {
      return false;
    }
  }
}
