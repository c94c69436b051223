package dev.culebra.primitives;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.Call;
import dev.culebra.internal.primitives.Lanes;
import dev.culebra.internal.primitives.Node;
import dev.culebra.internal.primitives.Op;
import dev.culebra.internal.primitives.PrimitiveBackend;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/** One call of a primitive: it turns views into spans, and keeps empty work from the back end. */
final class Work implements AutoCloseable {
  final Call call;
  final PrimitiveBackend backend;

  Work(DeviceStream stream) {
    call = Call.begin(stream);
    backend = PrimitiveBackend.of(call);
  }

  /** {@return what {@code queue} leaves in a scalar, once it has run} */
  static <T extends Ordered> Number onHost(
      DeviceStream stream, String operation, ElementType<T> type, Consumer<DeviceScalar<T>> queue) {
    try (Work work = new Work(stream)) {
      work.call.refuseCapture(operation + " to the host");
      DeviceScalar<T> result = work.call.temporary(type, 1).element(0);
      queue.accept(result);
      return Lanes.toNumber(type.kind(), work.read(work.in(result)));
    }
  }

  static long countOnHost(
      DeviceStream stream, String operation, Consumer<DeviceScalar<I64>> queue) {
    return onHost(stream, operation, I64.TYPE, queue).longValue();
  }

  Span in(DeviceVector<?> view) {
    return span(view, call.read(view));
  }

  Span[] in(DeviceVector<?>[] views) {
    Span[] spans = new Span[views.length];
    Arrays.setAll(spans, i -> in(views[i]));
    return spans;
  }

  Span out(DeviceVector<?> view) {
    return span(view, call.write(view));
  }

  Span in(DeviceScalar<?> scalar) {
    return in(scalar.asBuffer());
  }

  Span out(DeviceScalar<?> scalar) {
    return out(scalar.asBuffer());
  }

  private static Span span(DeviceVector<?> view, MemorySegment lowest) {
    long first = view.stride() > 0 ? 0 : (1 - view.length()) * view.stride();
    ElementKind kind = view.type().kind();
    return new Span(kind, lowest.address() + first * kind.byteSize(), view.length(), view.stride());
  }

  /** {@return the first element, once the work so far is done} */
  long read(Span element) {
    MemorySegment slot = call.slot(0);
    call.backend().download(element.address(), slot.asSlice(0, element.kind().byteSize()));
    return Lanes.wrap(element.kind(), slot.get(JAVA_LONG, 0));
  }

  void transform(Program function, Span out, Span... inputs) {
    if (out.length() > 0) {
      backend.transform(function, out, inputs);
    }
  }

  void search(Span sorted, Span queries, PrimitiveBackend.Search search, Span out) {
    if (out.length() > 0) {
      backend.search(sorted, queries, search, out);
    }
  }

  void fill(Span out, long bits) {
    transform(Program.of(Node.constant(out.kind(), bits)), out);
  }

  /** {@return {@code out}, holding 0, 1, 2 and so on} */
  Span number(Span out) {
    transform(Program.of(Node.INDEX.cast(out.kind())), out);
    return out;
  }

  void copy(Span in, Span out) {
    Span bits = in.bits();
    transform(Program.identity(bits.kind()), out.bits(), bits);
  }

  /** {@return a contiguous copy, in scratch memory} */
  Span copyOf(Span in) {
    Span copy = backend.scratch(in.kind(), in.length());
    copy(in, copy);
    return copy;
  }

  void reduce(
      Program function, long length, Program operator, long initial, Span out, Span... inputs) {
    if (length == 0) {
      fill(out, initial);
    } else {
      backend.reduce(function, length, operator, initial, out, inputs);
    }
  }

  /** {@return the first index at which {@code test} holds, or -1} It waits for the stream. */
  long findFirst(String operation, Node test, Node[] parameters, Span... inputs) {
    call.refuseCapture(operation + ", which checks its input,");
    long length = inputs[0].length();
    if (length <= 0) {
      return -1;
    }
    Program indexIfFound =
        Program.of(test.select(Node.INDEX, Node.INDEX.constant(length)), parameters);
    Span first = backend.scratch(ElementKind.I64, 1);
    reduce(indexIfFound, length, Program.operator(ElementKind.I64, Op.MIN), length, first, inputs);
    long found = read(first);
    return found == length ? -1 : found;
  }

  @Override
  public void close() {
    call.close();
  }
}
