package dev.culebra;

import dev.culebra.internal.element.Bits;
import java.lang.foreign.MemorySegment;
import java.util.StringJoiner;

/** The first elements along each axis of a view, as text. */
final class Preview {
  private final ElementKind kind;

  private final long[] shape;
  private final int mostPerAxis;
  private final MemorySegment elements;
  private long read;

  private Preview(DeviceStream stream, DeviceArray<?> whole) {
    this.kind = whole.type().kind();

    this.shape = whole.shape();
    this.mostPerAxis = shape.length < 2 ? 10 : shape.length == 2 ? 5 : 2;
    DeviceArray<?> corner = whole;
    for (int axis = 0; axis < shape.length; axis++) {
      corner = corner.slice(axis, 0, Math.min(shape[axis], mostPerAxis));
    }
    elements = MemorySegment.ofArray(new byte[(int) corner.count() * kind.byteSize()]);
    stream.download(corner, elements);
  }

  static String of(DeviceStream stream, DeviceArray<?> view) {
    return view + ": " + new Preview(stream, view).along(0);
  }

  private String along(int axis) {
    if (axis == shape.length) {
      return text(next());
    }
    StringJoiner items = new StringJoiner(", ", "[", "]");
    for (int i = 0; i < Math.min(shape[axis], mostPerAxis); i++) {
      items.add(along(axis + 1));
    }
    return (shape[axis] > mostPerAxis ? items.add("...") : items).toString();
  }

  private Bits next() {
    return Bits.in(elements.asSlice(read++ * kind.byteSize(), kind.byteSize()));
  }

  private String text(Bits element) {
    if (kind.isIntegral()) {
      long value = element.asLong(kind);
      return kind.isUnsigned() ? Long.toUnsignedString(value) : Long.toString(value);
    }
    String re = text(element.re(kind));
    if (!kind.isComplex()) {
      return re;
    }
    String im = text(element.im(kind));
    return re + (im.startsWith("-") ? "" : "+") + im + "i";
  }

  private String text(double part) {
    return kind == ElementKind.F64 || kind == ElementKind.C128
        ? Double.toString(part)
        : Float.toString((float) part);
  }
}
