package dev.culebra.internal.sparse.host;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** A {@link Relaxation} on the host. */
record HostRelaxation(Relaxation work) implements Runnable {
  @Override
  public void run() {
    long entries = work.x().isPresent() ? work.a().nnz() / work.a().rows() : 0;
    Chunks.share(
        work.rows(),
        work.rows() * (1 + entries),
        work.out().precision().isComplex() ? this::complexRows : this::realRows);
  }

  private long place(long row) {
    return work.places().isPresent() ? work.places().get(row) : row;
  }

  private void realRows(long from, long to) {
    Compressed a = work.a();
    for (long row = work.firstRow() + from; row < work.firstRow() + to; row++) {
      long place = place(row);
      double value = work.b().isPresent() ? work.b().part(place) : 0;
      if (work.x().isPresent()) {
        value -= HostProduct.realDot(a, a.start(row), a.end(row), work.x(), 1);
      }
      value *= work.weight() * (work.scale().isPresent() ? work.scale().part(row) : 1);
      work.out().setPart(place, work.base().isPresent() ? value + work.base().part(place) : value);
    }
  }

  private void complexRows(long from, long to) {
    Compressed a = work.a();
    Strided x = new Values(work.x().address(), work.out().precision()).asMatrix(a.cols(), 1);
    for (long row = work.firstRow() + from; row < work.firstRow() + to; row++) {
      long place = place(row);
      Num value = work.b().isPresent() ? work.b().get(place) : Num.ZERO;
      if (x.isPresent()) {
        value = value.minus(HostProduct.complexDot(a, a.start(row), a.end(row), false, x, 0));
      }
      value = work.scale().isPresent() ? work.scale().get(row).times(value) : value;
      value = Num.real(work.weight()).times(value);
      work.out().set(place, work.base().isPresent() ? value.plus(work.base().get(place)) : value);
    }
  }
}
