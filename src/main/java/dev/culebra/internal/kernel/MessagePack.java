package dev.culebra.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads as much of MessagePack as the metadata of AMD's code objects uses. */
final class MessagePack {
  private MessagePack() {}

  /** {@return the next value: a map, list, string, number or boolean} */
  static Object read(ByteBuffer in) {
    int tag = Byte.toUnsignedInt(in.get());
    return switch (tag >> 4) {
      case 0x8 -> map(in, tag & 0xf);
      case 0x9 -> list(in, tag & 0xf);
      case 0xa, 0xb -> string(in, tag & 0x1f);
      case 0xc, 0xd -> readTagged(in, tag);
      default -> (byte) tag;
    };
  }

  private static Object readTagged(ByteBuffer in, int tag) {
    return switch (tag) {
      case 0xc2, 0xc3 -> tag == 0xc3;
      case 0xcc -> Byte.toUnsignedInt(in.get());
      case 0xcd -> (int) in.getChar();
      case 0xce -> Integer.toUnsignedLong(in.getInt());
      case 0xcf -> in.getLong();
      case 0xd9 -> string(in, Byte.toUnsignedInt(in.get()));
      case 0xda -> string(in, in.getChar());
      case 0xdc -> list(in, in.getChar());
      case 0xde -> map(in, in.getChar());
      default ->
          throw new IllegalArgumentException(
              "the code object's metadata has the unknown tag " + tag);
    };
  }

  private static Map<Object, Object> map(ByteBuffer in, int size) {
    Map<Object, Object> map = new HashMap<>();
    for (int i = 0; i < size; i++) {
      map.put(read(in), read(in));
    }
    return map;
  }

  private static List<Object> list(ByteBuffer in, int size) {
    return IntStream.range(0, size).mapToObj(_ -> read(in)).toList();
  }

  private static String string(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }
}
