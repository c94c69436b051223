package dev.culebra.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * What precedes the elements of a .npy file, as {@code numpy.lib.format} defines it.
 *
 * @param fortranOrder whether the first axis varies fastest
 * @param dataOffset where the elements start
 */
record NpyHeader(Dtype dtype, boolean fortranOrder, long[] shape, int dataOffset) {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int ALIGNMENT = 64;
  private static final int MOST_BYTES = 1 << 20;
  private static final double MOST_ELEMENTS = 0x1p58;

  /**
   * One item of the Python dictionary. Only a structured type is a list, so it ends at the last ].
   */
  private static final Pattern ITEM =
      Pattern.compile(
          "\\s*+['\"](descr|fortran_order|shape)['\"]\\s*+:\\s*+"
              + "('[^']*+'|\"[^\"]*+\"|\\[.*]|\\([^()]*+\\)|True|False)\\s*+(?:,\\s*+|$)",
          Pattern.DOTALL);

  /** Python 2 wrote an L after each length. */
  private static final Pattern LENGTH = Pattern.compile("\\s*(\\d{1,18})L?\\s*");

  /** Reads a header, and checks that the source holds all that it claims. */
  static NpyHeader read(ByteSource source) throws IOException {
    String start = start(source);
    if (start.length() < 8 || !start.startsWith(MAGIC)) {
      throw source.error(whatItIs(start, ".npy file"));
    }
    int version = start.charAt(6);
    if (version < 1 || version > 3 || start.charAt(7) != 0) {
      throw source.error(
          "the format's version is %d.%d, not 1.0, 2.0 or 3.0"
              .formatted(version, (int) start.charAt(7)));
    }
    int width = version == 1 ? 2 : 4;
    byte[] field = Arrays.copyOf(source.read(8, width), Long.BYTES);
    long length = ByteBuffer.wrap(field).order(LITTLE_ENDIAN).getLong();
    if (length > MOST_BYTES) {
      throw source.error("the header claims " + length + " bytes, past the limit of 1 MiB");
    }
    String text =
        new String(source.read(8 + width, (int) length), version == 3 ? UTF_8 : ISO_8859_1);
    NpyHeader header = parse(source, text.strip(), 8 + width + (int) length);
    long needed = header.dtype.type().map(type -> header.count() * type.byteSize()).orElse(0L);
    if (needed > source.size - header.dataOffset) {
      throw source.error(
          "it is cut short: the header claims %s, or %d bytes, but %d follow"
              .formatted(header, needed, source.size - header.dataOffset));
    }
    return header;
  }

  /** {@return the bytes that tell a file's format, one in each character} */
  static String start(ByteSource source) throws IOException {
    return new String(source.read(0, (int) Math.min(8, source.size)), ISO_8859_1);
  }

  /** {@return why a file that starts so is not what was wanted} */
  static String whatItIs(String start, String wanted) {
    if (start.length() < 8) {
      return "it is cut short, at " + start.length() + " bytes";
    }
    String found =
        start.startsWith(MAGIC)
            ? "a .npy file, and "
            : start.startsWith("PK")
                ? "a zip archive, and "
                : start.startsWith("\u0080") ? "a pickle, and " : "";
    return "it is " + found + "not a " + wanted;
  }

  private static NpyHeader parse(ByteSource source, String text, int dataOffset)
      throws NpyException {
    Map<String, String> items = new HashMap<>();
    int end = text.length() - 1;
    int at = 1;
    if (text.startsWith("{") && text.endsWith("}")) {
      for (Matcher item = ITEM.matcher(text); item.region(at, end).lookingAt(); at = item.end()) {
        items.put(item.group(1), item.group(2));
      }
    }
    String descr = items.getOrDefault("descr", "");
    String order = items.getOrDefault("fortran_order", "");
    String shape = items.getOrDefault("shape", "");
    if (at != end
        || !descr.matches("(?s)['\"\\[].*")
        || !order.matches("True|False")
        || !shape.startsWith("(")) {
      throw source.error(
          "the header is no dictionary of descr, fortran_order and shape: " + excerpt(text));
    }
    return new NpyHeader(
        new Dtype(descr.startsWith("[") ? descr : descr.substring(1, descr.length() - 1)),
        order.equals("True"),
        parseShape(source, shape),
        dataOffset);
  }

  private static long[] parseShape(ByteSource source, String tuple) throws NpyException {
    String inside = tuple.substring(1, tuple.length() - 1).strip();
    String[] lengths =
        inside.isEmpty() ? new String[0] : inside.replaceFirst(",$", "").split(",", -1);
    long[] shape = new long[lengths.length];
    double count = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      Matcher length = LENGTH.matcher(lengths[axis]);
      shape[axis] = length.matches() ? Long.parseLong(length.group(1)) : -1;
      count *= Math.max(1, shape[axis]);
      if (shape[axis] < 0 || count > MOST_ELEMENTS) {
        throw source.error(
            "the header claims the shape " + excerpt(tuple) + ", which no array has");
      }
    }
    return shape;
  }

  private static String excerpt(String text) {
    return text.substring(0, Math.min(text.length(), 120)).replaceAll("\\p{Cc}", "?");
  }

  /** {@return a header of version 1.0, which has room for any shape of ours} */
  static byte[] format(Dtype dtype, boolean fortranOrder, long... shape) {
    String text =
        "{'descr': '%s', 'fortran_order': %s, 'shape': (%s%s), }"
            .formatted(
                dtype.descr(),
                fortranOrder ? "True" : "False",
                LongStream.of(shape).mapToObj(Long::toString).collect(joining(", ")),
                shape.length == 1 ? "," : "");
    String padded = text + " ".repeat(Math.floorMod(-11 - text.length(), ALIGNMENT)) + "\n";
    return ByteBuffer.allocate(10 + padded.length())
        .order(LITTLE_ENDIAN)
        .put((MAGIC + "\1\0").getBytes(ISO_8859_1))
        .putShort((short) padded.length())
        .put(padded.getBytes(ISO_8859_1))
        .array();
  }

  long count() {
    return LongStream.of(shape).reduce(1, Math::multiplyExact);
  }

  @Override
  public String toString() {
    return dtype + " of shape " + Arrays.toString(shape);
  }
}
