package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** An operand as the reference loops see it, laid out on a trial's sheet between guards. */
final class Model {
  enum Role {
    INPUT,
    /** An input that must not be read, and so holds NaN. */
    IGNORED,
    UPDATED,
    /** An output that must not be read. */
    OVERWRITTEN;

    static Role inputFor(Trial.Factor alpha) {
      return alpha.isZeroOnHost() ? IGNORED : INPUT;
    }

    static Role outputFor(Trial.Factor beta) {
      return beta.value().isZero() ? OVERWRITTEN : UPDATED;
    }

    boolean isOutput() {
      return this == UPDATED || this == OVERWRITTEN;
    }
  }

  enum Form {
    BY_COLUMNS,
    BY_ROWS,
    CONJUGATE_BY_COLUMNS,
    CONJUGATE_BY_ROWS;

    static Form each(Trial t, String name) {
      return t.each(name, List.of(values()).subList(0, t.complex ? 4 : 2));
    }

    boolean byRows() {
      return this == BY_ROWS || this == CONJUGATE_BY_ROWS;
    }

    boolean conjugated() {
      return compareTo(CONJUGATE_BY_COLUMNS) >= 0;
    }
  }

  interface Entries {
    Term at(int row, int col);
  }

  /** Finite, because writing a multiple of NaN over NaN would go unseen. */
  static final double ROGUE = -1e10;

  final int rows;
  final int cols;
  private final Trial t;
  private final Role role;
  private final Form form;

  /** Where an element is within its item, or -1 if it is not stored. */
  private final IntBinaryOperator offset;

  private int[] starts;
  private Object view;
  private Entries entries = this::stored;

  Model(Trial t, Role role, Form form, int rows, int cols, IntBinaryOperator offset) {
    this.t = t;
    this.role = role;
    this.form = form;
    this.rows = rows;
    this.cols = cols;
    this.offset = offset;
  }

  static Model vector(Trial t, Role role, int n) {
    int step = t.any("inc", List.of(1, 2, -1, -2));
    if (t.count > 0 && t.any("in a matrix", List.of(false, false, true))) {
      return linesOfMatrix(t, role, n, step);
    }
    int first = step < 0 ? Math.max(0, n - 1) * -step : 0;
    return new Model(t, role, Form.BY_COLUMNS, n, 1, (i, _) -> first + i * step)
        .lay(n * Math.abs(step), piece -> piece.strided(first, n, step));
  }

  private static Model linesOfMatrix(Trial t, Role role, int n, int step) {
    boolean interleaved = Math.abs(step) == 2;
    int ld = (interleaved ? t.count : n) + 1;
    int length = ld * (interleaved ? n : t.count);
    Model model =
        new Model(
            t,
            role,
            Form.BY_COLUMNS,
            n,
            1,
            (i, _) -> (step < 0 ? n - 1 - i : i) * (interleaved ? ld : 1));
    int start = model.reserve(length);
    var block = t.sheet.buffer.slice(start, length);
    var lines =
        interleaved
            ? Batch.columns(block.asRowMajor(n, t.count, ld))
            : Batch.rows(block.asRowMajor(t.count, n, ld));
    model.view = step < 0 ? lines.map(line -> line.reversed()) : lines;
    model.starts =
        IntStream.range(0, t.count).map(i -> start + i * (interleaved ? 1 : ld)).toArray();
    return model.fill(1);
  }

  static Model matrix(Trial t, String name, Role role, int rows, int cols) {
    Form form = Form.each(t, name);
    int ld = Math.max(1, form.byRows() ? cols : rows) + t.any("pad", List.of(0, 1, 3));
    return new Model(t, role, form, rows, cols, (i, j) -> form.byRows() ? i * ld + j : i + j * ld)
        .lay(ld * (form.byRows() ? rows : cols), piece -> dense(piece, form, rows, cols, ld));
  }

  static <T extends Numeric<?>> DeviceMatrix<T> dense(
      DeviceBuffer<T> piece, Form form, int rows, int cols, int ld) {
    DeviceMatrix<T> stored =
        form.byRows() ? piece.asRowMajor(rows, cols, ld) : piece.asColumnMajor(rows, cols, ld);
    return form.conjugated() ? stored.conjugated() : stored;
  }

  /** Reserves {@code length} elements for each item, and makes the view that the routine gets. */
  Model lay(int length, Function<DeviceBuffer<? extends Numeric<?>>, Object> viewOf) {
    var buffer = t.sheet.buffer;
    String batch =
        t.count == 0
            ? "none"
            : t.any(
                "batch",
                role.isOutput() ? List.of("split", "list") : List.of("split", "list", "repeat"));
    starts = new int[Math.max(1, t.count)];
    switch (batch) {
      case "split" -> {
        int start = reserve((length + 1) * t.count);
        Arrays.setAll(starts, i -> start + i * (length + 1));
        view = Batch.split(buffer.slice(start, (length + 1L) * t.count), t.count).map(viewOf);
      }
      case "list" -> {
        for (int i = t.count - 1; i >= 0; i--) {
          starts[i] = reserve(length);
        }
        view =
            Batch.of(Arrays.stream(starts).mapToObj(start -> buffer.slice(start, length)).toList())
                .map(viewOf);
      }
      default -> {
        Arrays.fill(starts, reserve(length));
        var piece = buffer.slice(starts[0], length);
        view = t.count == 0 ? viewOf.apply(piece) : Batch.repeat(piece, t.count).map(viewOf);
      }
    }
    return fill(1);
  }

  private int reserve(int length) {
    int guard = 1 + t.random.nextInt(3);
    return t.sheet.reserve(guard + length + 1, role.isOutput() ? ROGUE : Double.NaN) + guard;
  }

  Model fill(double scale) {
    boolean read = role == Role.INPUT || role == Role.UPDATED;
    return put(
        (_, _) ->
            read
                ? Term.of(scale * t.random.nextDouble(-1, 1), scale * t.random.nextDouble(-1, 1))
                : Term.of(Double.NaN, Double.NaN));
  }

  /** Stores what {@code values} gives, in each item; it may give null to keep an element. */
  Model put(Entries values) {
    t.forEachItem(
        () -> forEachStored(values, (place, value) -> t.sheet.put(place, value.re(), value.im())));
    return this;
  }

  /** Says what each stored element of each item must become. */
  void expect(Entries values) {
    t.forEachItem(() -> expectOfItem(values));
  }

  void expectOfItem(Entries values) {
    forEachStored(values, t.sheet::expect);
  }

  private void forEachStored(Entries values, BiConsumer<Integer, Term> action) {
    for (int col = 0; col < cols; col++) {
      for (int row = 0; row < rows; row++) {
        int place = offset.applyAsInt(row, col);
        Term value = place < 0 ? null : values.at(row, col);
        if (value != null) {
          action.accept(starts[t.item] + place, value.conjugateIf(form.conjugated()));
        }
      }
    }
  }

  Term stored(int row, int col) {
    int place = offset.applyAsInt(row, col);
    return place < 0
        ? Term.ZERO
        : t.sheet.get(starts[t.item] + place).conjugateIf(form.conjugated());
  }

  /** Gives the matrix a structure: what its entries are, in terms of those stored. */
  Model seenAs(Entries structure) {
    entries = structure;
    return this;
  }

  Term at(int row, int col) {
    return entries.at(row, col);
  }

  Term at(int index) {
    return stored(index, 0);
  }

  Object view() {
    return view;
  }
}
