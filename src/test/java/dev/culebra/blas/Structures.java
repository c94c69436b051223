package dev.culebra.blas;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Model.Form;
import dev.culebra.blas.Model.Role;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Band, packed, symmetric, Hermitian and triangular operands, from BLAS's storage schemes. */
final class Structures {
  private Structures() {}

  static Model band(Trial t, Role role, int rows, int cols) {
    Form form = Form.each(t, "a");
    Band band = new Band(t, form, rows, cols);
    return new Model(t, role, form, rows, cols, band::offset).lay(band.length(), band::view);
  }

  private record Band(Form form, int rows, int cols, int below, int above, int pad) {
    private static final List<Integer> WIDTHS = List.of(0, 1, 2, 4, 10);

    Band(Trial t, Form form, int rows, int cols) {
      this(
          form,
          rows,
          cols,
          t.any("below", WIDTHS),
          t.any("above", WIDTHS),
          t.any("pad", List.of(0, 2)));
    }

    int ld() {
      return below + above + 1 + pad;
    }

    int length() {
      return ld() * (form.byRows() ? rows : cols);
    }

    int offset(int i, int j) {
      if (i - j > below || j - i > above) {
        return -1;
      }
      return form.byRows() ? below + j - i + i * ld() : above + i - j + j * ld();
    }

    <T extends Numeric<?>> BandMatrix<T> view(DeviceBuffer<T> piece) {
      int diagonals = below + above + 1;
      DeviceMatrix<T> storage =
          form.byRows()
              ? piece.asRowMajor(rows, diagonals, ld())
              : piece.asColumnMajor(diagonals, cols, ld());
      BandMatrix<T> band = BandMatrix.of(storage, rows, cols, below, above);
      return form.conjugated() ? band.conjugated() : band;
    }
  }

  /** The routine's first two letters name the structure and the storage, as they do in BLAS. */
  static Model square(Trial t, Role role, int n) {
    char structure = t.routine.charAt(0);
    char storage = t.routine.charAt(1);
    Form form = Form.each(t, "square");
    Fill fill = t.each("fill", List.of(Fill.values()));
    Diagonal diagonal =
        structure == 't' ? t.each("diagonal", List.of(Diagonal.values())) : Diagonal.NON_UNIT;
    boolean upper = fill == Fill.UPPER;
    // A triangular view is sometimes made as the transpose of another.
    boolean twice = structure == 't' && t.any("via transpose", List.of(false, true));
    Form made = Form.values()[form.byRows() != twice ? 1 : 0];
    Fill madeFill = upper != twice ? Fill.UPPER : Fill.LOWER;
    Band band = storage == 'b' ? new Band(t, made, n, n) : null;
    int ld = Math.max(1, n) + t.any("pad", List.of(0, 1, 3));
    IntBinaryOperator offset =
        switch (storage) {
          case 'b' -> band::offset;
          case 'p' ->
              (i, j) ->
                  made.byRows()
                      ? packed(j, i, n, madeFill == Fill.LOWER)
                      : packed(i, j, n, madeFill == Fill.UPPER);
          default -> (i, j) -> made.byRows() ? i * ld + j : i + j * ld;
        };
    int length = storage == 'b' ? band.length() : storage == 'p' ? n * (n + 1) / 2 : ld * n;
    Model model =
        new Model(
            t,
            role,
            form,
            n,
            n,
            (i, j) -> {
              boolean stored = i == j ? diagonal == Diagonal.NON_UNIT : (i < j) == upper;
              return !stored ? -1 : twice ? offset.applyAsInt(j, i) : offset.applyAsInt(i, j);
            });
    model.lay(
        length,
        piece -> {
          Object stored =
              switch (storage) {
                case 'b' -> band.view(piece);
                case 'p' ->
                    made.byRows()
                        ? PackedMatrix.rowMajor(piece, n, madeFill)
                        : PackedMatrix.columnMajor(piece, n, madeFill);
                default -> Model.dense(piece, made, n, n, ld);
              };
          return switch (view(structure, stored, madeFill, diagonal)) {
            case Triangular<?> a when twice -> form.conjugated() ? a.adjoint() : a.transposed();
            case Triangular<?> a -> form.conjugated() ? a.conjugated() : a;
            case Symmetric<?> a -> form.conjugated() ? a.conjugated() : a;
            case Hermitian<?> a -> form.conjugated() ? a.conjugated() : a;
          };
        });
    return structure == 't'
        ? triangular(model, role, diagonal)
        : selfAdjoint(model, role, upper, structure == 'h');
  }

  /** Counts the elements that come before (i, j), column by column. */
  private static int packed(int i, int j, int n, boolean upper) {
    return upper ? j * (j + 1) / 2 + i : n * (n + 1) / 2 - (n - j) * (n - j + 1) / 2 + i - j;
  }

  @SuppressWarnings("unchecked") // each routine is run only in the precisions that it has
  private static SquareView view(char structure, Object stored, Fill fill, Diagonal diagonal) {
    return switch (stored) {
      case BandMatrix<?> a ->
          structure == 't'
              ? Triangular.of(a, fill, diagonal)
              : structure == 's'
                  ? Symmetric.of((BandMatrix<F64>) a, fill)
                  : Hermitian.of((BandMatrix<C128>) a, fill);
      case PackedMatrix<?> a ->
          structure == 't'
              ? Triangular.of(a, diagonal)
              : structure == 's'
                  ? Symmetric.of((PackedMatrix<F64>) a)
                  : Hermitian.of((PackedMatrix<C128>) a);
      default -> {
        DeviceMatrix<C128> a = (DeviceMatrix<C128>) stored;
        yield structure == 't'
            ? Triangular.of(a, fill, diagonal)
            : structure == 's' ? Symmetric.of(a, fill) : Hermitian.of(a, fill);
      }
    };
  }

  /** Its diagonal dominates, so that a solve's error stays near that of a product. */
  private static Model triangular(Model a, Role role, Diagonal diagonal) {
    a.fill(1.0 / Math.max(1, a.rows));
    if (role == Role.INPUT) {
      a.put((i, j) -> i == j ? a.stored(i, j).plus(Term.of(2, 0.5)) : null);
    }
    return a.seenAs((i, j) -> i == j && diagonal == Diagonal.UNIT ? Term.ONE : a.stored(i, j));
  }

  private static Model selfAdjoint(Model a, Role role, boolean upper, boolean hermitian) {
    if (!hermitian) {
      return a.seenAs((i, j) -> (i <= j) == upper ? a.stored(i, j) : a.stored(j, i));
    }
    if (role != Role.OVERWRITTEN) {
      a.put(
          (i, j) ->
              i == j
                  ? Term.of(a.stored(i, j).re(), role.isOutput() ? Model.ROGUE : Double.NaN)
                  : null);
    }
    return a.seenAs(
        (i, j) ->
            i == j
                ? Term.of(a.stored(i, j).re(), 0)
                : (i < j) == upper ? a.stored(i, j) : a.stored(j, i).conjugateIf(true));
  }

  /** An update that changes nothing may return before it makes the diagonal real. */
  static void makeDiagonalReal(Model a) {
    a.put((i, j) -> i == j ? a.at(i, j) : null);
  }
}
