package dev.culebra.io;

import dev.culebra.io.MatrixMarket.Field;
import dev.culebra.io.MatrixMarket.Symmetry;

/** A block of a file's body and the entries parsed from it. One thread uses it at a time. */
final class EntryBlock {
  final Text text;
  final Triplets entries;

  /** The first lines with an entry above and below the diagonal, or 0. */
  long firstAbove;

  long firstBelow;

  private final Header header;
  private final int indexFields;
  private final int valueFields;
  private final boolean single;
  private int start;

  EntryBlock(Header header, Text text, int width, boolean single) {
    this.single = single;
    this.header = header;
    this.text = text;
    this.entries = new Triplets(width);
    this.indexFields = header.indexFields();
    this.valueFields = header.valueFields();
  }

  /** Parses as if the block began the file, since its place is not known yet. Says if it could. */
  boolean tryParse() {
    start = text.position;
    try {
      parse(1, Integer.MAX_VALUE);
      return true;
    } catch (MatrixMarketException _) {
      return false;
    }
  }

  /** Parses the block again from the given line, and fails if it has over {@code room} entries. */
  void parse(long firstLine, long room) throws MatrixMarketException {
    text.position = start;
    text.line = firstLine;
    entries.size = 0;
    firstAbove = 0;
    firstBelow = 0;
    while (text.nextContent()) {
      if (entries.size == room) {
        throw text.error("more entries than the %d declared".formatted(header.entries()));
      }
      parseEntry();
    }
  }

  private void parseEntry() throws MatrixMarketException {
    int row = indexFields > 0 ? index(0, "the row index", header.rows()) : 0;
    int column = indexFields > 1 ? index(1, "the column index", header.cols()) : 0;
    double real = valueFields > 0 ? value(indexFields) : 1;
    double imaginary = valueFields > 1 ? value(indexFields + 1) : 0;
    if (!text.atEndOfLine()) {
      throw wrongFields("more: " + Text.quote(text.readWord()));
    }
    if (header.symmetry() != Symmetry.GENERAL && indexFields > 0) {
      noteSide(row, column, real != 0 || imaginary != 0);
    }
    text.skipLine();
    entries.add(row, column, real, imaginary);
  }

  private int index(int field, String what, int limit) throws MatrixMarketException {
    expectField(field);
    long index = text.readWhole(what);
    if (index < 1 || index > limit) {
      throw text.error(
          "%s %d is out of range: indices go from 1 to %d".formatted(what, index, limit));
    }
    return (int) index - 1;
  }

  private double value(int field) throws MatrixMarketException {
    expectField(field);
    double value = text.readReal();
    if (header.field() == Field.INTEGER && !MatrixWriter.isWhole(value)) {
      throw text.error("the value " + value + " is not whole, but the banner says integer");
    }
    if (single && Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw text.error(
          "the value " + value + " is too large for single precision; read it as F64 or C128");
    }
    return value;
  }

  private void noteSide(int row, int column, boolean nonZero) throws MatrixMarketException {
    if (row > column && firstBelow == 0) {
      firstBelow = text.line;
    } else if (row < column && firstAbove == 0) {
      firstAbove = text.line;
    } else if (row == column && nonZero && header.symmetry() == Symmetry.SKEW_SYMMETRIC) {
      throw text.error("a skew-symmetric matrix must have zeros on its diagonal");
    }
  }

  private void expectField(int field) throws MatrixMarketException {
    if (text.atEndOfLine()) {
      throw wrongFields(Integer.toString(field));
    }
  }

  private MatrixMarketException wrongFields(String found) {
    return text.error(
        "wrong number of fields: a %s %s entry has %d, found %s"
            .formatted(
                Header.word(header.field()),
                Header.word(header.format()),
                indexFields + valueFields,
                found));
  }
}
