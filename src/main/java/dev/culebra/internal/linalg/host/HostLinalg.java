package dev.culebra.internal.linalg.host;

import dev.culebra.CulebraException;
import dev.culebra.ffi.cblas.Lapack;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.OpenBlas;
import dev.culebra.internal.linalg.spi.Decompositions;
import dev.culebra.internal.linalg.spi.Dense;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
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
    svd(job, new Decompositions(a, a.cols(), u, values, vh, info));
  }

  void svd(Job job, Decompositions batch) {
    long n = batch.width();
    boolean vectors = batch.u().isPresent();
    var gesdd = LapackTable.gesdd(job.precision(), layout);
    var work = WorkspaceSize.ofSvd(job.precision(), batch.a().rows(), n, vectors).allocate(job);
    run(
        job,
        "gesdd",
        batch.count(),
        batch.info(),
        item ->
            gesdd.call(
                (byte) (vectors ? 'S' : 'N'),
                new Dense(batch.a().columns(item * n, n)),
                batch.values().from(item * n).pointer(),
                batch.u().columns(vectors ? item * n : 0, n).pointer(),
                batch.vh().columns(vectors ? item * n : 0, n).pointer(),
                work));
  }

  /**
   * The same as {@link #tryGeev}, for a batch in the host's memory, whatever the job's device.
   *
   * @param info on the host too
   */
  public void geev(Job job, Strided batch, Values values, Strided vectors, Indices info) {
    long n = batch.rows();
    Precision precision = job.precision();
    var geev = LapackTable.geev(precision, layout);
    try (Arena arena = Arena.ofShared()) {
      int size = WorkspaceSize.ofGeev(n);
      Values room =
          new Values(
              arena.allocate((size + 2 * n) * precision.byteSize(), 16).address(), precision);
      Values parts = room.from(size);
      var work = new LapackTable.Workspace(room, size, parts, (int) (2 * n), Indices.NONE, 0);
      run(
          job,
          "geev",
          batch.cols() / n,
          info,
          item ->
              geev.call(
                  (byte) (vectors.isPresent() ? 'V' : 'N'),
                  new Dense(batch.columns(item * n, n)),
                  values.from(item * n),
                  vectors.columns(vectors.isPresent() ? item * n : 0, n).pointer(),
                  work));
    }
  }
}
