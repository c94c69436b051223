package dev.culebra.internal.linalg.host;

import dev.culebra.CulebraException;
import dev.culebra.ffi.cblas.Lapack;
import dev.culebra.internal.host.OpenBlas;
import dev.culebra.internal.linalg.spi.Dense;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.util.function.LongToIntFunction;

/** The dense factorisations of the host's LAPACK. */
public final class HostLinalg implements LinalgBackend {
  private static final byte LOWER = 'L';

  private final int layout;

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
                  "LAPACK's %s%s refused its argument %d"
                      .formatted(job.precision(), routine, -report));
            }
            info.set(item, report);
          }
          return info;
        });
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
    var work = WorkspaceSize.ofQr(a.rows(), a.cols()).allocate(job);
    run(
        job,
        "geqrf",
        1,
        job.indices(1, 0),
        _ ->
            geqrf.call(
                layout,
                m.rows(),
                m.cols(),
                m.at(),
                m.ld(),
                tau.pointer(),
                work.values().pointer(),
                work.valueCount()));
  }

  @Override
  public void ungqr(Job job, Strided a, Values tau) {
    Dense m = new Dense(a);
    var ungqr = LapackTable.ungqr(job.precision());
    var work = WorkspaceSize.ofQr(a.rows(), a.cols()).allocate(job);
    run(
        job,
        "ungqr",
        1,
        job.indices(1, 0),
        _ ->
            ungqr.call(
                layout,
                m.rows(),
                m.cols(),
                m.cols(),
                m.at(),
                m.ld(),
                tau.pointer(),
                work.values().pointer(),
                work.valueCount()));
  }

  @Override
  public void checkEigh(Job job, long order, boolean vectors) {
    WorkspaceSize.ofEigh(job.precision(), order, vectors)
        .require("the eigenvectors of order " + order);
  }

  @Override
  public void eigh(Job job, Strided batch, boolean vectors, Values values, Indices info) {
    long n = batch.rows();
    byte wanted = (byte) (vectors ? 'V' : 'N');
    var heevd = LapackTable.heevd(job.precision(), layout);
    var work = WorkspaceSize.ofEigh(job.precision(), n, vectors).allocate(job);
    run(
        job,
        "heevd",
        batch.cols() / n,
        info,
        item ->
            heevd.call(
                wanted,
                LOWER,
                new Dense(batch.columns(item * n, n)),
                values.from(item * n).pointer(),
                work));
  }

  @Override
  public void checkSvd(Job job, long order, boolean vectors) {
    WorkspaceSize.ofSvd(job.precision(), order, order, vectors)
        .require(order + " singular vectors");
  }

  @Override
  public void svd(Job job, Strided a, Strided u, Values values, Strided vh, Indices info) {
    byte thin = (byte) (u.isPresent() ? 'S' : 'N');
    var gesdd = LapackTable.gesdd(job.precision(), layout);
    var work =
        WorkspaceSize.ofSvd(job.precision(), a.rows(), a.cols(), u.isPresent()).allocate(job);
    run(
        job,
        "gesdd",
        1,
        info,
        _ -> gesdd.call(thin, new Dense(a), values.pointer(), u.pointer(), vh.pointer(), work));
  }
}
