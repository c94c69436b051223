package dev.culebra.internal.linalg.host;

import dev.culebra.CulebraException;
import dev.culebra.ffi.cblas.Lapack;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.compute.Values;
import dev.culebra.internal.host.OpenBlas;
import dev.culebra.internal.linalg.spi.Dense;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.util.function.LongToIntFunction;

/** The dense factorisations of the host's LAPACK. */
public final class HostLinalg implements LinalgBackend {
  private static final byte LOWER = 'L';
  private static final byte LEFT = 'L';

  private final int layout;

  private interface Workspaced {
    int run(MemorySegment work, int size);
  }

  public HostLinalg() {
    NativeLibrary.LAPACK.load();
    layout = Lapack.LAPACK_COL_MAJOR();
  }

  /** Runs a routine on each of some matrices. */
  private static void run(
      Job job, String routine, long count, Indices info, LongToIntFunction one) {
    job.call().backend().noteWork();
    OpenBlas.onLargeStack(
        () -> {
          for (long item = 0; item < count; item++) {
            int report = one.applyAsInt(item);
            if (report < 0) {
              throw new CulebraException(
                  "LAPACK's %s%s failed with %d, %s"
                      .formatted(
                          job.precision(),
                          routine,
                          report,
                          report < -1000 ? "for want of memory" : "for a bad argument"));
            }
            info.set(item, report);
          }
        });
  }

  private static void runWithWorkspace(Job job, String routine, Workspaced call) {
    Values answer = job.values(1);
    Indices info = job.indices(1, 0);
    run(job, routine, 1, info, _ -> call.run(answer.pointer(), -1));
    // A float may have rounded the size down.
    int size = (int) (1 + answer.part(0) * (1 + Math.ulp(1f)));
    MemorySegment work = job.values(size).pointer();
    run(job, routine, 1, info, _ -> call.run(work, size));
  }

  @Override
  public void getrf(Job job, Strided a, Indices pivots, Indices info) {
    Dense m = new Dense(a);
    var getrf = LapackTable.getrf(job.precision());
    run(
        job,
        "getrf",
        1,
        info,
        _ -> getrf.call(layout, m.rows(), m.cols(), m.at(), m.ld(), pivots.pointer()));
  }

  @Override
  public void potrf(Job job, Strided batch, Indices info) {
    Dense m = new Dense(batch);
    int n = m.rows();
    var potrf = LapackTable.potrf(job.precision());
    run(
        job,
        "potrf",
        m.cols() / n,
        info,
        item -> potrf.call(layout, LOWER, n, batch.columns(item * n, n).pointer(), m.ld()));
  }

  @Override
  public void geqrf(Job job, Strided a, Values tau) {
    Dense m = new Dense(a);
    var geqrf = LapackTable.geqrf(job.precision());
    runWithWorkspace(
        job,
        "geqrf",
        (work, size) ->
            geqrf.call(layout, m.rows(), m.cols(), m.at(), m.ld(), tau.pointer(), work, size));
  }

  @Override
  public void ungqr(Job job, Strided a, Values tau) {
    Dense m = new Dense(a);
    var ungqr = LapackTable.ungqr(job.precision());
    runWithWorkspace(
        job,
        "ungqr",
        (work, size) ->
            ungqr.call(
                layout, m.rows(), m.cols(), m.cols(), m.at(), m.ld(), tau.pointer(), work, size));
  }

  @Override
  public void unmqr(Job job, Strided reflectors, Values tau, boolean adjoint, Strided c) {
    Dense q = new Dense(reflectors);
    Dense m = new Dense(c);
    byte op = (byte) (!adjoint ? 'N' : job.precision().isComplex() ? 'C' : 'T');
    var unmqr = LapackTable.unmqr(job.precision());
    runWithWorkspace(
        job,
        "unmqr",
        (work, size) ->
            unmqr.call(
                layout,
                LEFT,
                op,
                m.rows(),
                m.cols(),
                q.cols(),
                q.at(),
                q.ld(),
                tau.pointer(),
                m.at(),
                m.ld(),
                work,
                size));
  }

  @Override
  public void eigh(Job job, Strided batch, boolean vectors, Values values, Indices info) {
    Dense m = new Dense(batch);
    int n = m.rows();
    byte wanted = (byte) (vectors ? 'V' : 'N');
    var heevd = LapackTable.heevd(job.precision());
    run(
        job,
        "heevd",
        m.cols() / n,
        info,
        item ->
            heevd.call(
                layout,
                wanted,
                LOWER,
                n,
                batch.columns(item * n, n).pointer(),
                m.ld(),
                values.from(item * n).pointer()));
  }

  @Override
  public void svd(Job job, Strided a, Strided u, Values values, Strided vh, Indices info) {
    Dense m = new Dense(a);
    byte thin = (byte) (u.isPresent() ? 'S' : 'N');
    var gesdd = LapackTable.gesdd(job.precision());
    run(
        job,
        "gesdd",
        1,
        info,
        _ ->
            gesdd.call(
                layout,
                thin,
                m.rows(),
                m.cols(),
                m.at(),
                m.ld(),
                values.pointer(),
                u.pointer(),
                m.rows(),
                vh.pointer(),
                m.cols()));
  }
}
