package dev.culebra.benchmarks;

import dev.culebra.DeviceBuffer;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.io.MatrixMarket;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.SparseLu;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** Solves with a file's matrix, for a right-hand side of ones. */
class DirectPeer extends ArrayPeer {
  DirectPeer(String deviceId) {
    super(deviceId);
  }

  @Override
  public final Work open(List<String> name) {
    try {
      return open(name.getFirst().equals("first"), MatrixMarket.read(Path.of(name.getLast())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private <T extends Numeric<?>> Work open(boolean analyses, HostCsr<T> file) {
    DeviceBuffer<T> b = stream.allocate(file.type(), file.rows());
    DeviceBuffer<T> x = stream.zeros(file.type(), file.rows());
    stream.fill(b, 1);
    Runnable once = solver(analyses, stream.upload(file), b, x);
    return Peer.work(Peer.loop(once), stream::synchronize, () -> stream.blas().nrm2(x));
  }

  <T extends Numeric<?>> Runnable solver(
      boolean analyses, CsrMatrix<T> a, DeviceBuffer<T> b, DeviceBuffer<T> x) {
    if (analyses) {
      return () -> {
        try (SparseLu<T> lu = stream.sparse().lu(a)) {
          lu.solve(stream, b, x);
        }
      };
    }
    SparseLu<T> lu = stream.sparse().lu(a);
    return () -> {
      lu.refactor(stream, a);
      lu.solve(stream, b, x);
    };
  }
}
