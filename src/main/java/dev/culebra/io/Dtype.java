package dev.culebra.io;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;

/**
 * A NumPy element type.
 *
 * @param descr as a header spells it: {@code <f4}, or the list of a structured type's fields
 */
record Dtype(String descr) {
  /** NumPy lacks bfloat16, and saves that of ml_dtypes and JAX as two opaque bytes. */
  private static final Map<ElementType<?>, String> CODES =
      Map.ofEntries(
          Map.entry(I8.TYPE, "i1"),
          Map.entry(I16.TYPE, "i2"),
          Map.entry(I32.TYPE, "i4"),
          Map.entry(I64.TYPE, "i8"),
          Map.entry(U8.TYPE, "u1"),
          Map.entry(U16.TYPE, "u2"),
          Map.entry(U32.TYPE, "u4"),
          Map.entry(U64.TYPE, "u8"),
          Map.entry(F16.TYPE, "f2"),
          Map.entry(BF16.TYPE, "V2"),
          Map.entry(F32.TYPE, "f4"),
          Map.entry(F64.TYPE, "f8"),
          Map.entry(C64.TYPE, "c8"),
          Map.entry(C128.TYPE, "c16"));

  /** Every device and every supported host is little-endian. */
  static Dtype of(ElementType<?> type) {
    return new Dtype((type.byteSize() == 1 ? "|" : "<") + CODES.get(type));
  }

  /** {@return the description without its byte order} */
  String code() {
    return descr.replaceFirst("^[<>|=]", "");
  }

  ByteOrder order() {
    return descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  boolean isBool() {
    return code().equals("b1");
  }

  /** {@return the type that has the same bits} */
  Optional<ElementType<?>> type() {
    String code = isBool() ? "u1" : code().replaceFirst("^[Mm]8(\\[\\w+])?$", "i8");
    return CODES.keySet().stream().filter(type -> code.equals(CODES.get(type))).findAny();
  }

  /** {@return what the elements are, for a message} */
  @Override
  public String toString() {
    if (descr.startsWith("[")) {
      return "a structured type (save each field as an array)";
    }
    String meaning =
        switch (code().isEmpty() ? ' ' : code().charAt(0)) {
          case 'O' -> "pickled Python objects";
          case 'S', 'U' -> "strings";
          case 'M' -> "I64 ticks of datetime64";
          case 'm' -> "I64 ticks of timedelta64";
          default ->
              isBool()
                  ? "bool as U8"
                  : code().matches("f1[26]|c24|c32")
                      ? "long doubles"
                      : type().map(String::valueOf).orElse("an unknown type");
        };
    return meaning + " ('" + descr + "')";
  }
}
