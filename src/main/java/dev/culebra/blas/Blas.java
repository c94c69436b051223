package dev.culebra.blas;

import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.BlasBackend;
import dev.culebra.internal.blas.BlasBackends;
import java.lang.foreign.MemorySegment;

/**
 * A stream's dense linear algebra, under BLAS's names. Sizes, increments, transposes and fills come
 * from the operands:
 *
 * {@snippet :
 * Blas blas = stream.blas();
 * blas.gemv(1, a.transposed(), x, 0, y);
 * blas.trsv(Triangular.of(a, Fill.LOWER, Diagonal.UNIT), y);
 * double length = blas.nrm2(y);
 * }
 *
 * <p>It belongs to its stream and needs no closing. Any thread may use it. A routine joins the
 * stream's queue and returns; one that gives a value to the host blocks, and cannot be captured.
 *
 * <p>A coefficient is a {@code double} in every precision, or a {@link Scalar}: a complex value, or
 * a device scalar that is read when the routine runs. On every back end:
 *
 * <ul>
 *   <li>Empty operands are legal, and beta still scales the output.
 *   <li>Where beta is 0, the output is not read. Where alpha is 0 on the host, the inputs are not.
 *   <li>Any view is an operand, at any alignment, in either order of storage.
 *   <li>Sizes that do not match, or an output that overlaps an input, throw {@link
 *       IllegalArgumentException} before anything runs. So does an operand of level 2 or 3 that
 *       spans 2<sup>31</sup> elements or more, on the host.
 *   <li>The order of a sum depends on the device, the library, its threads and the operands'
 *       alignment, and so do a result's last bits. With those the same, a result repeats.
 * </ul>
 */
public final class Blas extends Factorizations {
  private boolean handleGivenOut;

  /** Makes a stream's routines. {@link DeviceStream#blas()} gives them without making anything. */
  public Blas(DeviceStream stream) {
    super(stream);
  }

  /**
   * {@return a {@code cublasHandle_t} or {@code hipblasHandle_t} on this stream; null on the host}
   * Use it in {@link DeviceStream#runNative}, until the stream closes, and do not destroy it. It
   * starts in host pointer mode. The routines here have a handle of their own, so its modes are the
   * caller's to change.
   */
  public MemorySegment nativeHandle() {
    try (Invocation in = begin(F64.TYPE)) {
      try {
        // An earlier stream on this queue may have left it in any state.
        MemorySegment handle =
            in.call().extension(BlasBackends.OF_QUEUE).userHandle(!handleGivenOut);
        handleGivenOut = true;
        return handle;
      } catch (BlasBackend.NoRoom full) {
        throw in.outOfMemory(full);
      }
    }
  }
}
