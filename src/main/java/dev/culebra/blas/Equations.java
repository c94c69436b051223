package dev.culebra.blas;

import dev.culebra.internal.blas.LongSums;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;

/**
 * Rewrites the equation in an invocation's arguments until BLAS has a form for it, and runs it.
 * Either side may be transposed or conjugated for free, as long as the other is too. Empty operands
 * and an alpha of 0 end here.
 */
final class Equations {
  /** A panel of a matrix that must be rearranged has about this many elements, or 256 lines. */
  private static final long PANEL_ELEMENTS = 1 << 20;

  private static final long PANEL_LINES = 256;

  private interface PanelAction {
    void run(long from, long count);
  }

  private final Invocation in;
  private final Arguments args;
  private final Operand a;
  private final Operand b;
  private final Operand c;
  private final Operand x;
  private final Operand y;
  private final Operand spare = new Operand();

  Equations(Invocation in) {
    this.in = in;
    this.args = in.args;
    this.a = args.a;
    this.b = args.b;
    this.c = args.c;
    this.x = args.x;
    this.y = args.y;
  }

  /** y = alpha a x + beta y. */
  void matrixVector(Routine routine) {
    if (x.isEmpty() || args.alpha.is(0)) {
      scale(y, Routine.COMBINE);
      return;
    }
    if (a.isBareConjugate()) {
      conjugate();
      storeAsSeen(x);
    }
    run(routine, y);
  }

  /** x = a x, or the x for which a x is the old one. */
  void triangularVector(Routine routine) {
    if (a.isBareConjugate()) {
      conjugate();
    }
    run(routine, x);
  }

  /** a += alpha x y', where y may be seen conjugated. */
  void outerProduct() {
    if (a.isEmpty() || args.alpha.is(0)) {
      return;
    }
    if (a.transposed) {
      a.transpose();
      exchange(x, y);
    }
    if (a.conjugated) {
      conjugate();
    }
    storeAsSeen(x);
    args.shape(a.rows(), a.cols(), 0);
    in.run(y.conjugated ? Routine.GERC : Routine.GER);
  }

  /** An update of rank 1 or 2 to the self-adjoint a. */
  void vectorUpdate(Routine routine) {
    if (x.isEmpty() || args.alpha.is(0)) {
      return;
    }
    if (a.conjugated) {
      conjugate();
      storeAsSeen(x);
      storeAsSeen(y);
    }
    in.run(routine);
  }

  /** c = alpha a b + beta c. */
  void matrixProduct(Routine routine) {
    if (c.transposed) {
      transpose();
      exchange(a, b);
    }
    if (c.conjugated) {
      conjugate();
    }
    if (routine != Routine.GEMM_I8 && (a.isEmpty() || args.alpha.is(0))) {
      scale(c, Routine.COMBINE);
    } else if (!c.isEmpty()) {
      multiply(routine);
    }
  }

  private void multiply(Routine routine) {
    if (a.isBareConjugate() || b.isBareConjugate()) {
      boolean byRows = a.isBareConjugate();
      inPanelsOfOutput(byRows ? a : b, byRows, () -> multiply(routine));
    } else {
      args.shape(c.rows(), c.cols(), a.cols());
      LongSums.run(in.call(), routine, args);
    }
  }

  /** The same, where a is self-adjoint and on either side of b. */
  void selfAdjointProduct(Routine routine) {
    if (c.isEmpty() || args.alpha.is(0)) {
      scale(c, Routine.COMBINE);
      return;
    }
    if (c.transposed) {
      transpose();
    }
    absorbTranspose(a, routine == Routine.HEMM);
    if (a.conjugated) {
      conjugate();
    }
    if (b.isPlain()) {
      runOnShapeOf(routine, c);
    } else {
      inPanelsOfOutput(b, !args.left, () -> runOnShapeOf(routine, c));
    }
  }

  /** An update to the self-adjoint c by a, and by b if there is one. */
  void matrixUpdate(Routine routine, boolean hermitian) {
    absorbTranspose(c, hermitian);
    if (a.isEmpty() || args.alpha.is(0)) {
      scale(c, hermitian ? Routine.COMBINE_HERMITIAN : Routine.COMBINE_TRIANGLE);
      return;
    }
    if (a.conjugated != (hermitian && a.transposed)) {
      conjugate();
    }
    if (b.isEmpty() || (b.transposed == a.transposed && b.conjugated == a.conjugated)) {
      args.shape(c.rows(), c.cols(), a.cols());
      run(routine, c);
      return;
    }
    Operand whole = a.copy();
    inPanels(
        b,
        false,
        whole,
        (from, count) -> {
          a.set(whole.block(0, from, whole.rows(), count));
          args.shape(c.rows(), c.cols(), count);
          run(routine, c);
          args.beta.set(1, 0);
        });
  }

  /** b = alpha a b, or the solution of that system, with a on either side. */
  void triangularMatrix(Routine routine) {
    if (args.alpha.is(0)) {
      scale(b, Routine.COMBINE);
      return;
    }
    if (b.transposed) {
      transpose();
    }
    if (a.isBareConjugate()) {
      conjugate();
    }
    runOnShapeOf(routine, b);
  }

  /** c = alpha a + beta b. */
  void sum() {
    if (c.transposed) {
      transpose();
    }
    if (c.conjugated) {
      conjugate();
    }
    boolean ordinary =
        !a.isBareConjugate() && !b.isBareConjugate() && !args.alpha.is(0) && !args.beta.is(0);
    runOnShapeOf(ordinary ? Routine.GEAM : Routine.COMBINE, c);
  }

  /** c = diag(x) a, or a diag(x). */
  void diagonalProduct() {
    if (c.isEmpty()) {
      return;
    }
    if (c.transposed) {
      transpose();
    }
    if (c.conjugated) {
      conjugate();
      storeAsSeen(x);
    }
    if (!a.isPlain()) {
      in.copy(a, c);
      a.set(c);
    }
    runOnShapeOf(Routine.DGMM, c);
  }

  /** b = the solution of a x = b, from the factors of a. */
  void solveFactored() {
    if (a.isBareConjugate()) {
      conjugate();
    }
    if (b.transposed && !b.isEmpty()) {
      throughTemporary(Routine.GETRS, b, true);
    } else {
      run(Routine.GETRS, b);
    }
  }

  /** c = the inverse of a, from its factors. */
  void invertFactored() {
    if (a.transposed) {
      transpose();
    }
    if (a.conjugated) {
      conjugate();
    }
    if (c.transposed && !c.isEmpty()) {
      throughTemporary(Routine.GETRI, c, false);
    } else {
      run(Routine.GETRI, c);
    }
  }

  /** The transpose of a symmetric matrix is itself, and that of a Hermitian one its conjugate. */
  void absorbTranspose(Operand operand, boolean hermitian) {
    operand.conjugated ^= operand.transposed && hermitian && args.precision.isComplex();
    operand.transposed = false;
  }

  private void transpose() {
    a.transpose();
    b.transpose();
    c.transpose();
    args.left = !args.left;
  }

  private void conjugate() {
    if (args.precision.isComplex()) {
      a.conjugated = !a.conjugated;
      b.conjugated = !b.conjugated;
      c.conjugated = !c.conjugated;
      x.conjugated = !x.conjugated;
      y.conjugated = !y.conjugated;
      in.conjugate(args.alpha);
      in.conjugate(args.beta);
    }
  }

  private void exchange(Operand first, Operand second) {
    spare.set(first);
    first.set(second);
    second.set(spare);
  }

  /** Replaces a vector that is seen conjugated by a temporary that is not. */
  private void storeAsSeen(Operand vector) {
    if (vector.conjugated && !vector.isEmpty()) {
      Operand plain = in.temporary(1, vector.length());
      in.copy(vector, plain);
      vector.set(plain);
    }
  }

  /** output = beta output, which BLAS skips where an inner dimension is 0. */
  private void scale(Operand output, Routine combine) {
    if (args.beta.is(1)) {
      return;
    }
    c.set(spare.set(output)).transposed = false;
    if (c.conjugated) {
      in.conjugate(args.beta);
      c.conjugated = false;
    }
    b.set(c);
    args.alpha.set(0, 0);
    run(combine, c);
  }

  private void runOnShapeOf(Routine routine, Operand output) {
    args.shape(output.rows(), output.cols(), 0);
    run(routine, output);
  }

  /**
   * An output that is seen conjugated is stored that way meanwhile, which changes no bit for good.
   */
  private void run(Routine routine, Operand output) {
    if (output.isEmpty()) {
      return;
    }
    if (!output.conjugated) {
      LongSums.run(in.call(), routine, args);
      return;
    }
    Operand stored = output.copy();
    stored.conjugated = false;
    in.copy(output, stored);
    try {
      LongSums.run(in.call(), routine, args);
    } finally {
      in.copy(output, stored);
    }
  }

  private void throughTemporary(Routine routine, Operand output, boolean isRead) {
    Operand target = output.copy();
    output.set(in.temporary(target.rows(), target.cols()));
    if (isRead) {
      in.copy(target, output);
    }
    in.run(routine);
    in.copy(output, target);
  }

  /** Runs {@code action} on plain panels of an input, and the same rows or columns of c. */
  private void inPanelsOfOutput(Operand input, boolean byRows, Runnable action) {
    Operand whole = c.copy();
    inPanels(
        input,
        byRows,
        new Operand(),
        (from, count) -> {
          c.set(lines(whole, byRows, from, count));
          action.run();
        });
    c.set(whole);
  }

  /** Puts copies of some rows or columns in an input's place, stored as {@code model} is. */
  private void inPanels(Operand input, boolean byRows, Operand model, PanelAction action) {
    Operand whole = input.copy();
    long lines = byRows ? whole.rows() : whole.cols();
    long length = byRows ? whole.cols() : whole.rows();
    long step = Math.max(PANEL_LINES, PANEL_ELEMENTS / length);
    for (long from = 0; from < lines; from += step) {
      long count = Math.min(step, lines - from);
      Operand panel = lines(whole, byRows, from, count);
      try (Call _ = in.nest()) {
        input.set(
            model.transposed
                ? in.temporary(panel.cols(), panel.rows()).transpose()
                : in.temporary(panel.rows(), panel.cols()));
        input.conjugated = model.conjugated;
        in.copy(panel, input);
        action.run(from, count);
      }
    }
    input.set(whole);
  }

  private static Operand lines(Operand whole, boolean rows, long from, long count) {
    return rows
        ? whole.block(from, 0, count, whole.cols())
        : whole.block(0, from, whole.rows(), count);
  }
}
