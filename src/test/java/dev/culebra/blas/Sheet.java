package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceFaultException;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.internal.element.Precision;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * One buffer that holds the operands of thousands of calls side by side, so that they cost one
 * upload and one download. Every element that no call should change must come back as it went.
 */
final class Sheet {
  private static final int CAPACITY = 1 << 20;
  private static final int ROOM_FOR_A_CALL = 3 * CAPACITY / 4;
  private static final double UNCHANGED = -1;

  /** The reference testers' threshold, in units of the last place of the terms' size. */
  private static final double THRESHOLD = 16;

  private static final double[] BEFORE = new double[2 * CAPACITY];
  private static final double[] EXPECTED = new double[2 * CAPACITY];
  private static final double[] BOUND = new double[CAPACITY];

  private record Pending(int start, int end, List<Object> description, Runnable call) {}

  final DeviceBuffer<? extends Numeric<?>> buffer;
  final List<String> failures = new ArrayList<>();
  private final DeviceStream stream;
  private final Precision precision;
  private final List<Pending> pending = new ArrayList<>();
  private int used;
  private int committed;

  Sheet(DeviceStream stream, ElementType<? extends Numeric<?>> type) {
    this.stream = stream;
    this.precision = Precision.of(type);
    this.buffer = stream.allocate(type, CAPACITY);
  }

  int reserve(int length, double filler) {
    int start = used;
    used += length;
    for (int place = start; place < used; place++) {
      put(place, filler, filler);
    }
    return start;
  }

  void put(int place, double re, double im) {
    BEFORE[2 * place] = rounded(re);
    BEFORE[2 * place + 1] = precision.isComplex() ? rounded(im) : 0;
    BOUND[place] = UNCHANGED;
  }

  double rounded(double value) {
    return precision.isSingle() ? (float) value : value;
  }

  Term get(int place) {
    return Term.of(BEFORE[2 * place], BEFORE[2 * place + 1]);
  }

  void expect(int place, Term value) {
    EXPECTED[2 * place] = value.re();
    EXPECTED[2 * place + 1] = value.im();
    BOUND[place] = THRESHOLD * (precision.isSingle() ? Math.ulp(1f) : Math.ulp(1.0)) * value.size();
  }

  /** Queues the call whose operands were reserved since the last one. */
  void commit(List<Object> description, Runnable call) {
    pending.add(new Pending(committed, used, description, call));
    committed = used;
    if (CAPACITY - used < ROOM_FOR_A_CALL) {
      flush();
    }
  }

  void discard() {
    used = committed;
  }

  void flush() {
    int parts = precision.isComplex() ? 2 : 1;
    MemorySegment host =
        MemorySegment.ofArray(new long[used * precision.byteSize() / 8 + 1])
            .asSlice(0, (long) used * precision.byteSize());
    for (int i = 0; i < used * parts; i++) {
      if (precision.isSingle()) {
        host.setAtIndex(JAVA_FLOAT, i, (float) BEFORE[i * 2 / parts]);
      } else {
        host.setAtIndex(JAVA_DOUBLE, i, BEFORE[i * 2 / parts]);
      }
    }
    stream.upload(host, buffer.slice(0, used));
    for (Pending each : pending) {
      try {
        each.call.run();
      } catch (DeviceFaultException e) {
        throw new AssertionError("at or before " + each.description, e);
      } catch (RuntimeException e) {
        failures.add(each.description + " threw " + e);
      }
    }
    stream.download(buffer.slice(0, used), host);
    pending.forEach(each -> verify(each, host, parts));
    pending.clear();
    used = 0;
    committed = 0;
  }

  private void verify(Pending call, MemorySegment host, int parts) {
    for (int i = call.start * parts; i < call.end * parts; i++) {
      double actual =
          precision.isSingle() ? host.getAtIndex(JAVA_FLOAT, i) : host.getAtIndex(JAVA_DOUBLE, i);
      double bound = BOUND[i / parts];
      double expected = (bound == UNCHANGED ? BEFORE : EXPECTED)[i * 2 / parts];
      if (bound == UNCHANGED
          ? Double.compare(actual, expected) != 0
          : !(Math.abs(actual - expected) <= bound)) {
        failures.add(
            "%s: part %d of element %d is %s, not %s%s"
                .formatted(
                    call.description,
                    i % parts,
                    i / parts - call.start,
                    actual,
                    expected,
                    bound == UNCHANGED ? " as before" : ""));
        return;
      }
    }
  }
}
