package dev.culebra.primitives;

import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.primitives.spi.PrimitiveBackend;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One call of a primitive: it turns views into spans, and keeps empty work from the back end. */
final class Work implements AutoCloseable {
  final Call call;
  final PrimitiveBackend backend;

  Work(DeviceStream stream) {
    call = Call.begin(stream);
    try {
      backend = backendOf(call);
    } catch (RuntimeException | Error e) {
      call.close();
      throw e;
    }
  }

  static PrimitiveBackend backendOf(Call call) {
    return PrimitiveFamily.BACKEND.on(call).apply(call);
  }

  /** Passes operands through the gate ahead of their use, where that follows other work. */
  void reads(DeviceMemory<?>... views) {
    Stream.of(views).forEach(call::read);
  }

  void writes(DeviceMemory<?>... views) {
    Stream.of(views).forEach(call::write);
  }

  /** {@return what {@code queue} leaves in a scalar, once it has run} */
  static <T extends Ordered> Number onHost(
      DeviceStream stream, String operation, ElementType<T> type, Consumer<DeviceScalar<T>> queue) {
    try (Work work = new Work(stream)) {
      work.call.refuseCapture(operation + " to the host");
      DeviceScalar<T> result = work.call.temporary(type, 1).element(0);
      queue.accept(result);
      return Elements.toNumber(type.kind(), work.read(work.in(result)));
    }
  }

  static long countOnHost(
      DeviceStream stream, String operation, Consumer<DeviceScalar<I64>> queue) {
    return onHost(stream, operation, I64.TYPE, queue).longValue();
  }

  Strided in(DeviceMemory<?> view) {
    return Strided.read(call, view);
  }

  Strided[] in(DeviceVector<?>[] views) {
    Strided[] spans = new Strided[views.length];
    Arrays.setAll(spans, i -> in(views[i]));
    return spans;
  }

  Strided out(DeviceMemory<?> view) {
    return Strided.write(call, view);
  }

  /** {@return the first element, once the work so far is done} */
  long read(Strided element) {
    return Elements.wrap(element.kind(), call.fetch(element.address(), element.width()));
  }

  void transform(Program function, Strided out, Strided... inputs) {
    if (out.length() > 0) {
      backend.transform(function, out, inputs);
    }
  }

  /** A formula's leaves pass the gate here, so this must be the call's first work. */
  void transform(Lambda function, Strided out, Strided... inputs) {
    if (function.result().isFormula()) {
      new Planner(call).assign(function.result(), Region.of(out));
    } else {
      transform(function.program(), out, inputs);
    }
  }

  void search(Strided sorted, Strided queries, PrimitiveBackend.Search search, Strided out) {
    if (out.length() > 0) {
      backend.search(sorted, queries, search, out);
    }
  }

  void fill(Strided out, long bits) {
    Moves.fill(call, out, new Bits(Elements.wrap(Elements.unsigned(out.kind()), bits), 0));
  }

  /** {@return {@code out}, holding 0, 1, 2 and so on} */
  Strided number(Strided out) {
    transform(Program.of(Node.INDEX.cast(out.kind())), out);
    return out;
  }

  void copy(Strided in, Strided out) {
    Moves.copy(call, in, out);
  }

  /** {@return a contiguous copy, in scratch memory} */
  Strided copyOf(Strided in) {
    return Moves.copyOf(call, in);
  }

  void reduce(
      Program function,
      long length,
      Program operator,
      long initial,
      Strided out,
      Strided... inputs) {
    if (length == 0) {
      fill(out, initial);
    } else {
      backend.reduce(function, length, operator, initial, out, inputs);
    }
  }

  /** {@return the first index at which {@code test} holds, or -1} It waits for the stream. */
  long findFirst(String operation, Node test, Node[] parameters, Strided... inputs) {
    call.refuseCapture(operation + ", which checks its input,");
    long length = inputs[0].length();
    if (length <= 0) {
      return -1;
    }
    Program indexIfFound =
        Program.of(test.select(Node.INDEX, Node.INDEX.constant(length)), parameters);
    Strided first = backend.scratch(ElementKind.I64, 1);
    reduce(indexIfFound, length, Program.operator(ElementKind.I64, Op.MIN), length, first, inputs);
    long found = read(first);
    return found == length ? -1 : found;
  }

  @Override
  public void close() {
    call.close();
  }
}
