package dev.culebra.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A file of device code. Drivers take one without its length, so one cut short would be read past
 * its end.
 */
final class CodeImage {
  private static final int ELF_MAGIC = 0x464c457f;
  private static final int FATBIN_MAGIC = 0xba55ed50;
  private static final int SHT_NOTE = 7;
  private static final int SHT_NOBITS = 8;

  /** NVIDIA's sections for shared memory, which like SHT_NOBITS have a size and no bytes. */
  private static final int SHT_LOPROC = 0x70000000;

  private static final int NT_AMDGPU_METADATA = 32;

  private final List<ByteBuffer> notes = new ArrayList<>();

  private CodeImage() {}

  static CodeImage of(byte[] bytes) {
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    CodeImage image = new CodeImage();
    try {
      int magic = file.getInt(0);
      if (magic == ELF_MAGIC) {
        image.readElf(file);
      } else if (magic == FATBIN_MAGIC) {
        part(file, file.getChar(6), file.getLong(8));
      } else if (new String(bytes, UTF_8).indexOf(".version") < 0) {
        throw new IllegalArgumentException(
            "the file is not PTX, a cubin, a fatbin or an AMD code object (hipcc needs --no-gpu-bundle-output)");
      }
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(
          "the file of device code is cut short, at " + bytes.length + " bytes", e);
    }
    return image;
  }

  private void readElf(ByteBuffer file) {
    part(file, file.getLong(32), (long) file.getChar(54) * file.getChar(56));
    int entryBytes = file.getChar(58);
    for (int i = 0; i < file.getChar(60); i++) {
      ByteBuffer header = part(file, file.getLong(40) + (long) i * entryBytes, entryBytes);
      int type = header.getInt(4);
      if (type != SHT_NOBITS && type < SHT_LOPROC) {
        ByteBuffer section = part(file, header.getLong(24), header.getLong(32));
        if (type == SHT_NOTE) {
          notes.add(section);
        }
      }
    }
  }

  private static ByteBuffer part(ByteBuffer file, long offset, long length) {
    Objects.checkFromIndexSize(offset, length, file.limit());
    return file.slice((int) offset, (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** {@return the size of each parameter that the source declares} HIP has no call that tells. */
  List<Integer> amdParameterSizes(String symbol) {
    for (ByteBuffer section : notes) {
      for (int at = 0; at + 12 <= section.limit(); ) {
        int content = at + 12 + padded(section.getInt(at));
        int length = section.getInt(at + 4);
        if (section.getInt(at + 8) == NT_AMDGPU_METADATA) {
          Object metadata =
              MessagePack.read(part(section, content, length).order(ByteOrder.BIG_ENDIAN));
          for (Object kernel : list(metadata, "amdhsa.kernels")) {
            if (symbol.equals(field(kernel, ".name"))) {
              return list(kernel, ".args").stream()
                  .filter(
                      argument -> !field(argument, ".value_kind").toString().startsWith("hidden_"))
                  .map(argument -> ((Number) field(argument, ".size")).intValue())
                  .toList();
            }
          }
        }
        at = content + padded(length);
      }
    }
    throw new IllegalArgumentException(
        "the code object does not describe the parameters of " + symbol);
  }

  private static int padded(int length) {
    return (length & Integer.MAX_VALUE) + (-length & 3);
  }

  private static Object field(Object map, String key) {
    Object value = ((Map<?, ?>) map).get(key);
    return value == null ? List.of() : value;
  }

  private static List<?> list(Object map, String key) {
    return (List<?>) field(map, key);
  }
}
