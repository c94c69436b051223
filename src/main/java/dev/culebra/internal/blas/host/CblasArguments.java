package dev.culebra.internal.blas.host;

import dev.culebra.ffi.cblas.Cblas;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A call's arguments in CBLAS's types. Their sizes have been checked against 32 bits. */
abstract class CblasArguments {
  static final int COLUMNS = Cblas.CblasColMajor();

  private final Arena arena = Arena.ofAuto();

  // Complex scalars go by pointer.
  final MemorySegment alpha = arena.allocate(16, 16);
  final MemorySegment beta = arena.allocate(16, 16);

  Precision precision = Precision.D;
  double alphaRe;
  double betaRe;
  MemorySegment a = MemorySegment.NULL;
  MemorySegment b = MemorySegment.NULL;
  MemorySegment c = MemorySegment.NULL;
  MemorySegment x = MemorySegment.NULL;
  MemorySegment y = MemorySegment.NULL;
  int lda;
  int ldb;
  int ldc;
  int incx;
  int incy;
  int m;
  int n;
  int k;
  int kl;
  int ku;
  int opA;
  int opB;
  int fill;
  int diagonal;
  int side;

  final void load(Arguments args) {
    precision = args.precision;
    Num first = args.alpha.get(precision);
    Num second = args.beta.get(precision);
    alphaRe = first.re();
    betaRe = second.re();
    if (precision.isComplex()) {
      new Values(alpha.address(), precision).set(0, first);
      new Values(beta.address(), precision).set(0, second);
    }
    a = args.a.address;
    b = args.b.address;
    c = args.c.address;
    x = args.x.address;
    y = args.y.address;
    lda = (int) args.a.ld;
    ldb = (int) args.b.ld;
    ldc = (int) args.c.ld;
    incx = (int) args.x.ld;
    incy = (int) args.y.ld;
    m = (int) args.m;
    n = (int) args.n;
    k = (int) args.k;
    kl = (int) args.below;
    ku = (int) args.above;
    opA = op(args.a);
    opB = op(args.b);
    fill = args.upper ? Cblas.CblasUpper() : Cblas.CblasLower();
    diagonal = args.unit ? Cblas.CblasUnit() : Cblas.CblasNonUnit();
    side = args.left ? Cblas.CblasLeft() : Cblas.CblasRight();
  }

  private static int op(Operand operand) {
    return operand.operation(Cblas.CblasNoTrans(), Cblas.CblasTrans(), Cblas.CblasConjTrans());
  }
}
