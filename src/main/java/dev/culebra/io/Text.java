package dev.culebra.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.regex.Pattern;

/** Some whole lines of a file, and a cursor that reads their words and numbers. */
final class Text {
  static final int CAPACITY = 256 << 10;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;
  private static final long[] POWERS_OF_TEN = {
    1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };

  /** Fortran writes D for E, and drops the letter from an exponent of three digits. */
  private static final Pattern NUMBER =
      Pattern.compile("([+-]?(?:\\d++\\.?+\\d*+|\\.\\d++))(?:[ed]([+-]?\\d++)|([+-]\\d{3}))?");

  /** Ends in a line break at {@code end}, and is padded, so that no loop checks for the end. */
  final byte[] bytes = new byte[CAPACITY + 16];

  int end;
  int position;
  long line;

  /** The digits read by {@link #digits}, modulo 2^64. */
  private long accumulated;

  /** Moves past blank lines and comments to the next word, and says whether there is one. */
  boolean nextContent() {
    while (position < end) {
      if (!atEndOfLine()) {
        return true;
      }
      skipLine();
    }
    return false;
  }

  /** Moves past blanks, and says whether only a comment or nothing is left of this line. */
  boolean atEndOfLine() {
    int at = position;
    byte next;
    while ((next = bytes[at]) == ' ' || next == '\t') {
      at++;
    }
    position = at;
    return next == '\n' || next == '\r' || next == '%';
  }

  /** Moves to the next line. */
  void skipLine() {
    int at = position;
    while (bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    position = bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : at + 1;
    line++;
  }

  /** Returns the rest of this line, and moves to the next. */
  String readLine() {
    int start = position;
    skipLine();
    return new String(bytes, start, Math.min(position, end) - start, UTF_8);
  }

  String readWord() {
    int start = position;
    while (!endsWord(bytes[position])) {
      position++;
    }
    return new String(bytes, start, position - start, UTF_8);
  }

  /** Reads a whole number, also one that a tool has written as 3.0 or 3e0. */
  long readWhole(String what) throws MatrixMarketException {
    accumulated = 0;
    int after = digits(position);
    if (after - position < Decimal.MAX_DIGITS && endsWord(bytes[after])) {
      position = after;
      return accumulated;
    }
    String word = readWord();
    double value = parse(word, what);
    if (value != Math.rint(value)) {
      throw error(what + " " + quote(word) + " is not a whole number");
    }
    return (long) value;
  }

  double readReal() throws MatrixMarketException {
    int at = position;
    long sign = bytes[at] == '-' ? 1 : 0;
    at += (int) sign + (bytes[at] == '+' ? 1 : 0);
    int first = at;
    accumulated = 0;
    at = digits(at);
    int count = at - first;
    int exponent = 0;
    if (bytes[at] == '.') {
      int fraction = at + 1;
      at = digits(fraction);
      exponent = fraction - at;
      count -= exponent;
    }
    int dropped = count > Decimal.MAX_DIGITS ? keepLeadingDigits(first, at) : 0;
    long significand = accumulated;

    if ((bytes[at] | 0x21) == 'e') { // D, E, d or e
      boolean negative = bytes[++at] == '-';
      int start = negative || bytes[at] == '+' ? at + 1 : at;
      accumulated = 0;
      at = digits(start);
      if (at == start || at - start > 6) {
        return parse(readWord(), "the value");
      }
      exponent += (int) (negative ? -accumulated : accumulated);
    }
    double value = Decimal.toDouble(significand, exponent + dropped, dropped > 0);
    if (count == 0 || Double.isNaN(value) || !endsWord(bytes[at])) {
      return parse(readWord(), "the value");
    }
    position = at;
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) | sign << 63);
  }

  /** Adds a run of digits to {@link #accumulated}, eight at a time, and returns where it ends. */
  private int digits(int start) {
    long value = accumulated;
    int at = start;
    int count;
    do {
      long chunk = (long) EIGHT_BYTES.get(bytes, at) ^ ZEROS;
      long others = ((chunk + 0x7676767676767676L) | chunk) & 0x8080808080808080L;
      count = Long.numberOfTrailingZeros(others) >>> 3;
      // Two shifts, since Java takes a shift by 64 as one by 0.
      chunk = chunk << (32 - 4 * count) << (32 - 4 * count);
      chunk = (chunk * 10 + (chunk >>> 8)) & 0x00ff00ff00ff00ffL;
      chunk = (chunk * 100 + (chunk >>> 16)) & 0x0000ffff0000ffffL;
      value = value * POWERS_OF_TEN[count] + ((chunk * 10_000 + (chunk >>> 32)) & 0xffffffffL);
      at += count;
    } while (count == 8);
    accumulated = value;
    return at;
  }

  /** Accumulates only the significant digits that fit, and returns how many it dropped. */
  private int keepLeadingDigits(int start, int stop) {
    long value = 0;
    int significant = 0;
    for (int at = start; at < stop; at++) {
      boolean counts = bytes[at] != '.' && (significant > 0 || bytes[at] != '0');
      if (counts && ++significant <= Decimal.MAX_DIGITS) {
        value = value * 10 + (bytes[at] - '0');
      }
    }
    accumulated = value;
    return Math.max(0, significant - Decimal.MAX_DIGITS);
  }

  /** The rare path: every spelling of a number, and the errors. */
  private double parse(String word, String what) throws MatrixMarketException {
    String lower = word.toLowerCase(Locale.ROOT);
    var number = NUMBER.matcher(lower);
    if (number.matches()) {
      String exponent = number.group(2) != null ? number.group(2) : number.group(3);
      double value =
          Double.parseDouble(number.group(1) + "e" + (exponent == null ? "0" : exponent));
      if (Double.isInfinite(value)) {
        throw error(what + " " + quote(word) + " is too large for a double");
      }
      return value;
    }
    return switch (lower) {
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      case "nan", "+nan", "-nan" -> Double.NaN;
      default -> {
        String hint = word.contains(",") ? ": separate fields by spaces, decimals by a point" : "";
        throw error(what + " " + quote(word) + " is not a number" + hint);
      }
    };
  }

  private static boolean endsWord(byte next) {
    return next == ' ' || next == '\n' || next == '\t' || next == '\r' || next == '%';
  }

  MatrixMarketException error(String cause) {
    return new MatrixMarketException(line, cause);
  }

  /** Quotes input for a message: short, and with invisible or look-alike characters spelled out. */
  static String quote(String input) {
    var quoted = new StringBuilder("\"");
    input
        .codePoints()
        .limit(60)
        .forEach(c -> quoted.append(c >= ' ' && c <= '~' ? (char) c : "<U+%04X>".formatted(c)));
    return quoted.append(input.length() > 60 ? "...\"" : "\"").toString();
  }
}
