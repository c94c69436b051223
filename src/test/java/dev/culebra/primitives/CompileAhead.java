package dev.culebra.primitives;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/** Makes the common calls on all cores, so that the tests find their code cached. */
final class CompileAhead {
  private static boolean done;

  private CompileAhead() {}

  public static void main(String[] args) throws Exception {
    once();
  }

  static synchronized void once() throws Exception {
    Device device = DeviceTest.sharedDevice();
    if (done
        || !device.isGpu()
        || Boolean.getBoolean("culebra.test.lazy")
        || Simulator.isChosen()) {
      return;
    }
    done = true;
    List<Consumer<DeviceStream>> calls = new ArrayList<>();
    Type.ALL.forEach(type -> addForEveryType(calls, type));
    PrimitivesTest.INT_AND_DOUBLE.forEach(type -> addForIntAndDouble(calls, type));
    try (ExecutorService cores =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
      for (Consumer<DeviceStream> call : calls) {
        // A failure is left for the test that makes the same call to report.
        Future<?> _ =
            cores.submit(
                () -> {
                  try (DeviceStream stream = device.newStream()) {
                    call.accept(stream);
                  }
                });
      }
    }
  }

  private static <T extends Ordered> void add(
      List<Consumer<DeviceStream>> calls,
      Type<T> type,
      BiConsumer<Primitives, DeviceBuffer<T>> call) {
    calls.add(stream -> call.accept(stream.primitives(), type.allocate(stream, 2)));
  }

  private static <T extends Ordered> void addForEveryType(
      List<Consumer<DeviceStream>> calls, Type<T> type) {
    for (BinaryOperator<Expr<T>> operator :
        List.<BinaryOperator<Expr<T>>>of(Expr::plus, Expr::min, Expr::max)) {
      add(calls, type, (p, x) -> p.reduce(x, 0, operator));
      add(calls, type, (p, x) -> p.inclusiveScan(x, operator, x));
    }
    add(calls, type, Primitives::sort);
    add(calls, type, Primitives::argmin);
    add(calls, type, (p, x) -> p.argsort(x, Order.DESCENDING, zeros(p, I32.TYPE, 2)));
    add(calls, type, (p, x) -> p.unique(x, zeros(p, x.type(), 2)));
  }

  private static <T extends Ordered> void addForIntAndDouble(
      List<Consumer<DeviceStream>> calls, Type<T> type) {
    ElementType<T> t = type.element();
    add(calls, type, (p, x) -> p.inclusiveScan(x, PrimitivesTest::latestLarge, x));
    add(
        calls,
        type,
        (p, x) -> p.inclusiveScanByKey(zeros(p, t, 2), x, PrimitivesTest::latestLarge, x));
    add(calls, type, (p, x) -> p.inclusiveScanByKey(zeros(p, I32.TYPE, 2), x, Expr::plus, x));
    add(calls, type, (p, x) -> p.reduceByKey(x, x, Expr::plus, zeros(p, t, 2), zeros(p, t, 2)));
    add(calls, type, (p, x) -> p.runLengthEncode(x, zeros(p, t, 2), zeros(p, I64.TYPE, 2)));
    add(
        calls,
        type,
        (p, x) ->
            p.segmentedReduce(
                x, p.segments(p.stream().upload(new int[] {0, 2})), 0, Expr::plus, zeros(p, t, 1)));
    add(calls, type, (p, x) -> p.sort(x, Order.DESCENDING));
    add(calls, type, (p, x) -> p.sortPairs(x, zeros(p, I32.TYPE, 2), Order.ASCENDING));
    add(calls, type, (p, x) -> p.sortPairs(x, zeros(p, I64.TYPE, 2), Order.ASCENDING));
    add(calls, type, (p, x) -> p.mergeSort(x, PrimitivesTest::largerFirst));
    add(
        calls,
        type,
        (p, x) -> p.mergeSortPairs(x, zeros(p, I32.TYPE, 2), PrimitivesTest::largerFirst));
    add(calls, type, (p, x) -> p.merge(x, x, zeros(p, t, 4)));
    add(calls, type, (p, x) -> p.merge(x, x, PrimitivesTest::largerFirst, zeros(p, t, 4)));
    add(
        calls,
        type,
        (p, x) ->
            p.mergePairs(
                x,
                zeros(p, I32.TYPE, 2),
                x,
                zeros(p, I32.TYPE, 2),
                zeros(p, t, 4),
                zeros(p, I32.TYPE, 4)));
  }

  private static <T extends Ordered> DeviceBuffer<T> zeros(
      Primitives p, ElementType<T> type, int n) {
    return p.stream().zeros(type, n);
  }
}
