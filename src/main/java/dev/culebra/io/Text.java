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
  final byte[] bytes = new byte[CAPACITY + 32];

  int end;
  int position;
  long line;

  private long kept;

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
    int at = position;
    long chunk = chunk(at);
    int count = countDigits(chunk);
    long whole = append(0, chunk, count);
    at += count;
    if (count == 8) {
      chunk = chunk(at);
      count = countDigits(chunk);
      whole = append(whole, chunk, count);
      at += count;
    }
    if (!endsWord(bytes[at])) {
      return parseWhole(readWord(), what);
    }
    position = at;
    return whole;
  }

  /** Signs and lengths differ at random from line to line, so this avoids branching on them. */
  double readReal() throws MatrixMarketException {
    int negative = is(bytes[position], '-');
    int first = position + negative + is(bytes[position], '+');
    int at = first;
    long significand = 0;
    for (int digit; (digit = (bytes[at] - '0') & 0xff) < 10; at++) {
      significand = significand * 10 + digit;
    }
    int count = at - first;
    int exponent = 0;
    if (bytes[at] == '.') {
      int fraction = ++at;
      int third;
      do {
        long a = chunk(at);
        long b = chunk(at + 8);
        long c = chunk(at + 16);
        int leading = countDigits(a);
        int second = countDigits(b) & -(leading >> 3);
        third = countDigits(c) & -(second >> 3);
        significand = append(append(append(significand, a, leading), b, second), c, third);
        at += leading + second + third;
      } while (third == 8);
      exponent = fraction - at;
      count -= exponent;
    }
    int dropped = 0;
    if (count > Decimal.MAX_DIGITS) {
      dropped = keepLeadingDigits(first, at);
      significand = kept;
    }

    int marked = is(bytes[at] | 0x21, 'e'); // D, E, d or e
    int minus = is(bytes[at + 1], '-') & marked;
    at += marked + minus + (is(bytes[at + 1], '+') & marked);
    long chunk = chunk(at);
    int length = countDigits(chunk);
    exponent += (int) append(0, chunk, length) * (1 - 2 * minus);
    at += length;

    double value = Decimal.toDouble(significand, exponent + dropped, dropped > 0);
    if (count == 0 || length < marked || Double.isNaN(value) || !endsWord(bytes[at])) {
      return parse(readWord(), "the value");
    }
    position = at;
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) | (long) negative << 63);
  }

  /** 1 if the two bytes are equal, else 0. */
  private static int is(int next, char expected) {
    return (((next ^ expected) & 0xff) - 1) >>> 31;
  }

  /** Eight bytes, in which each digit is its value. */
  private long chunk(int at) {
    return (long) EIGHT_BYTES.get(bytes, at) ^ ZEROS;
  }

  private static int countDigits(long chunk) {
    long others = ((chunk + 0x7676767676767676L) | chunk) & 0x8080808080808080L;
    return Long.numberOfTrailingZeros(others) >>> 3;
  }

  /** Appends a chunk's first digits to a number, modulo 2^64. */
  private static long append(long number, long chunk, int count) {
    // Two shifts, since Java takes a shift by 64 as one by 0.
    long digits = chunk << (32 - 4 * count) << (32 - 4 * count);
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return number * POWERS_OF_TEN[count] + ((fours * 10_000 + (fours >>> 32)) & 0xffffffffL);
  }

  private long parseWhole(String word, String what) throws MatrixMarketException {
    double value = parse(word, what);
    if (value != Math.rint(value)) {
      throw error(what + " " + quote(word) + " is not a whole number");
    }
    return (long) value;
  }

  /** Puts the significant digits that fit in {@link #kept}, and returns how many it dropped. */
  private int keepLeadingDigits(int start, int stop) {
    long value = 0;
    int significant = 0;
    for (int at = start; at < stop; at++) {
      boolean counts = bytes[at] != '.' && (significant > 0 || bytes[at] != '0');
      if (counts && ++significant <= Decimal.MAX_DIGITS) {
        value = value * 10 + (bytes[at] - '0');
      }
    }
    kept = value;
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
