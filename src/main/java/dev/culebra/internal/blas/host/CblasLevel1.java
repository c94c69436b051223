package dev.culebra.internal.blas.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.cblas.Cblas;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;

/** CBLAS's level 1, in pieces where a vector reaches past what 32 bits can index. */
final class CblasLevel1 extends CblasArguments {
  /** OpenBLAS sums floats in floats, so it gets pieces, whose sums are added in double. */
  private static final long LONGEST_SUM = 1 << 12;

  private final long reach;

  // A reduction so far.
  private double re;
  private double im;
  private long index;

  /** Makes calls in which no vector spans more than {@code reach} elements. */
  CblasLevel1(long reach) {
    this.reach = reach;
  }

  void run(Routine routine, Arguments args) {
    load(args);
    re = 0;
    im = 0;
    index = -1;
    inPieces(routine, args);
    store(routine, args.result.address());
  }

  private void inPieces(Routine routine, Arguments args) {
    long length = args.x.length();
    long step = Math.max(Math.abs(args.x.ld), args.y.isEmpty() ? 1 : Math.abs(args.y.ld));
    long piece = Math.clamp(reach / step, 1, isSingleSum(routine) ? LONGEST_SUM : Long.MAX_VALUE);
    for (long from = 0; from < length; from += piece) {
      n = (int) Math.min(piece, length - from);
      if (n < length) {
        x = pieceOf(args.x, from);
        y = args.y.isEmpty() ? y : pieceOf(args.y, from);
      }
      if (n == 1) {
        incx = 1;
        incy = 1;
      }
      runPiece(routine, args, from);
    }
  }

  private boolean isSingleSum(Routine routine) {
    return switch (routine) {
      case ASUM, NRM2, DOT, DOTC -> precision.isSingle();
      default -> false;
    };
  }

  private MemorySegment pieceOf(Operand vector, long from) {
    return vector.block(0, from, 1, n).address;
  }

  private void runPiece(Routine routine, Arguments args, long from) {
    switch (routine) {
      case IAMAX -> keepExtreme(args.x, from, iamax(), 1);
      case IAMIN -> keepExtreme(args.x, from, iamin(), -1);
      case ASUM -> re += asum();
      case NRM2 -> re = from == 0 ? nrm2() : Math.hypot(re, nrm2());
      case DOT, DOTC -> dot(routine == Routine.DOTC);
      case AXPY -> axpy();
      case COPY -> copy();
      case SWAP -> swap();
      case SCAL -> scal(args.alpha.real);
      case ROT -> rot();
      case ROTM -> rotm(args.result);
      default -> throw new AssertionError(routine);
    }
  }

  private void store(Routine routine, long result) {
    switch (routine) {
      case IAMAX, IAMIN -> ALL.set(JAVA_LONG, result, index);
      case ASUM, NRM2 -> new Values(result, precision.real()).setPart(0, re);
      case DOT, DOTC -> new Values(result, precision).set(0, new Num(re, im));
      default -> {}
    }
  }

  private void keepExtreme(Operand vector, long from, long found, int sign) {
    long candidate = from + Math.clamp(found, 0, n - 1);
    double size = vector.view(precision).get(0, candidate).size();
    if (index < 0 || sign * size > re) {
      index = candidate;
      re = sign * size;
    }
  }

  private long iamax() {
    return switch (precision) {
      case S -> Cblas.cblas_isamax(n, x, incx);
      case D -> Cblas.cblas_idamax(n, x, incx);
      case C -> Cblas.cblas_icamax(n, x, incx);
      case Z -> Cblas.cblas_izamax(n, x, incx);
    };
  }

  private long iamin() {
    return switch (precision) {
      case S -> Cblas.cblas_isamin(n, x, incx);
      case D -> Cblas.cblas_idamin(n, x, incx);
      case C -> Cblas.cblas_icamin(n, x, incx);
      case Z -> Cblas.cblas_izamin(n, x, incx);
    };
  }

  private double asum() {
    return switch (precision) {
      case S -> Cblas.cblas_sasum(n, x, incx);
      case D -> Cblas.cblas_dasum(n, x, incx);
      case C -> Cblas.cblas_scasum(n, x, incx);
      case Z -> Cblas.cblas_dzasum(n, x, incx);
    };
  }

  private double nrm2() {
    return switch (precision) {
      case S -> Cblas.cblas_snrm2(n, x, incx);
      case D -> Cblas.cblas_dnrm2(n, x, incx);
      case C -> Cblas.cblas_scnrm2(n, x, incx);
      case Z -> Cblas.cblas_dznrm2(n, x, incx);
    };
  }

  private void dot(boolean conjugate) {
    if (!precision.isComplex()) {
      re +=
          precision.isSingle()
              ? Cblas.cblas_sdot(n, x, incx, y, incy)
              : Cblas.cblas_ddot(n, x, incx, y, incy);
      return;
    }
    // A dot product has no beta, so its place takes the result.
    if (precision == Precision.C && conjugate) {
      Cblas.cblas_cdotc_sub(n, x, incx, y, incy, beta);
    } else if (precision == Precision.C) {
      Cblas.cblas_cdotu_sub(n, x, incx, y, incy, beta);
    } else if (conjugate) {
      Cblas.cblas_zdotc_sub(n, x, incx, y, incy, beta);
    } else {
      Cblas.cblas_zdotu_sub(n, x, incx, y, incy, beta);
    }
    Num sum = new Values(beta.address(), precision).get(0);
    re += sum.re();
    im += sum.im();
  }

  private void axpy() {
    switch (precision) {
      case S -> Cblas.cblas_saxpy(n, (float) alphaRe, x, incx, y, incy);
      case D -> Cblas.cblas_daxpy(n, alphaRe, x, incx, y, incy);
      case C -> Cblas.cblas_caxpy(n, alpha, x, incx, y, incy);
      case Z -> Cblas.cblas_zaxpy(n, alpha, x, incx, y, incy);
    }
  }

  private void copy() {
    switch (precision) {
      case S -> Cblas.cblas_scopy(n, x, incx, y, incy);
      case D -> Cblas.cblas_dcopy(n, x, incx, y, incy);
      case C -> Cblas.cblas_ccopy(n, x, incx, y, incy);
      case Z -> Cblas.cblas_zcopy(n, x, incx, y, incy);
    }
  }

  private void swap() {
    switch (precision) {
      case S -> Cblas.cblas_sswap(n, x, incx, y, incy);
      case D -> Cblas.cblas_dswap(n, x, incx, y, incy);
      case C -> Cblas.cblas_cswap(n, x, incx, y, incy);
      case Z -> Cblas.cblas_zswap(n, x, incx, y, incy);
    }
  }

  private void scal(boolean byReal) {
    if (!byReal && precision == Precision.C) {
      Cblas.cblas_cscal(n, alpha, x, incx);
    } else if (!byReal) {
      Cblas.cblas_zscal(n, alpha, x, incx);
    } else if (!precision.isComplex()) {
      scaleParts(n, x, incx);
    } else if (incx == 1) {
      // OpenBLAS's zdscal multiplies as complex numbers, which turns an infinity into NaN.
      scaleParts(2 * n, x, 1);
    } else {
      scaleParts(n, x, 2 * incx);
      scaleParts(n, MemorySegment.ofAddress(x.address() + precision.byteSize() / 2), 2 * incx);
    }
  }

  private void scaleParts(int count, MemorySegment parts, int step) {
    if (precision.isSingle()) {
      Cblas.cblas_sscal(count, (float) alphaRe, parts, step);
    } else {
      Cblas.cblas_dscal(count, alphaRe, parts, step);
    }
  }

  private void rot() {
    switch (precision) {
      case S -> Cblas.cblas_srot(n, x, incx, y, incy, (float) alphaRe, (float) betaRe);
      case D -> Cblas.cblas_drot(n, x, incx, y, incy, alphaRe, betaRe);
      case C -> Cblas.cblas_csrot(n, x, incx, y, incy, (float) alphaRe, (float) betaRe);
      case Z -> Cblas.cblas_zdrot(n, x, incx, y, incy, alphaRe, betaRe);
    }
  }

  private void rotm(MemorySegment parameters) {
    if (precision.isSingle()) {
      Cblas.cblas_srotm(n, x, incx, y, incy, parameters);
    } else {
      Cblas.cblas_drotm(n, x, incx, y, incy, parameters);
    }
  }
}
