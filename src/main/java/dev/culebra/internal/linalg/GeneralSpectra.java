package dev.culebra.internal.linalg;

import dev.culebra.internal.core.StreamBackend;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.linalg.host.HostLinalg;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The eigenvalues and eigenvectors of general matrices: by a GPU's library, or on the host. */
public final class GeneralSpectra {
  private GeneralSpectra() {}

  /**
   * Fills packed complex results for a finite, packed batch, which it may overwrite. It blocks.
   *
   * @param onDevice whether the device's library may have it, if it is one matrix
   * @param vectors may be {@link Strided#NONE}
   */
  public static void find(
      Job job, Strided batch, boolean onDevice, Strided values, Strided vectors, Indices info) {
    StreamBackend queue = job.call().backend();
    long count = batch.cols() / batch.rows();
    try (Arena arena = Arena.ofShared()) {
      MemorySegment found = arena.allocate(values.byteSize(), 16);
      Values spectrum = onHost(values, found).values();
      MemorySegment columns = arena.allocate(vectors.isPresent() ? batch.byteSize() : 0, 16);
      Strided stored =
          onDevice && vectors.isPresent() ? job.dense(batch.rows(), batch.cols()) : Strided.NONE;
      if (onDevice
          && LinalgFamily.BACKEND
              .on(job.call())
              .tryGeev(job, batch, values.values(), stored, info)) {
        queue.download(values.address(), found);
        if (stored.isPresent()) {
          queue.download(stored.address(), columns);
        }
      } else {
        MemorySegment matrices = arena.allocate(batch.byteSize(), 16);
        MemorySegment reports = arena.allocate(count * info.width(), 16);
        queue.download(batch.address(), matrices);
        new HostLinalg()
            .geev(
                job,
                onHost(batch, matrices),
                spectrum,
                vectors.isPresent() ? onHost(batch, columns) : Strided.NONE,
                new Indices(reports.address(), false));
        job.call().activate();
        queue.upload(reports, info.address());
        queue.upload(found, values.address());
      }
      if (vectors.isPresent() && job.precision().isComplex()) {
        queue.upload(columns, vectors.address());
      } else if (vectors.isPresent()) {
        MemorySegment whole = arena.allocate(vectors.byteSize(), 16);
        joinPairs(onHost(batch, columns), spectrum, onHost(vectors, whole));
        queue.upload(whole, vectors.address());
      }
    }
  }

  private static Strided onHost(Strided like, MemorySegment memory) {
    return Strided.packed(like.kind(), memory.address(), like.rows(), like.cols());
  }

  /** The eigenvalue with the positive imaginary part is the first of its pair. */
  private static void joinPairs(Strided parts, Values spectrum, Strided vectors) {
    for (long j = 0; j < parts.cols(); j++) {
      boolean paired = spectrum.get(j).im() > 0 && j + 1 < parts.cols();
      for (long i = 0; i < parts.rows(); i++) {
        Num element = new Num(parts.get(i, j).re(), paired ? parts.get(i, j + 1).re() : 0);
        vectors.set(i, j, element);
        if (paired) {
          vectors.set(i, j + 1, element.conjugate());
        }
      }
      j += paired ? 1 : 0;
    }
  }
}
