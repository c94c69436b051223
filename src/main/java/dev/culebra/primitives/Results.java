package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.Ordered;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The new arrays of one call, which are closed again if it fails. */
final class Results {
  private final DeviceStream stream;
  private final List<DeviceArray<?>> made = new ArrayList<>();

  private Results(DeviceStream stream) {
    this.stream = stream;
  }

  static <V> V of(DeviceStream stream, Function<Results, V> work) {
    Results results = new Results(stream);
    try {
      return work.apply(results);
    } catch (RuntimeException | Error e) {
      results.made.forEach(DeviceArray::close);
      throw e;
    }
  }

  static <T extends Element> DeviceArray<T> one(
      DeviceStream stream, ElementType<T> type, long[] shape, Consumer<DeviceArray<T>> filler) {
    return of(
        stream,
        results -> {
          DeviceArray<T> array = results.array(type, shape);
          filler.accept(array);
          return array;
        });
  }

  <T extends Element> DeviceArray<T> array(ElementType<T> type, long... shape) {
    DeviceArray<T> array = stream.allocateArray(type, shape);
    made.add(array);
    return array;
  }

  /** {@return an array of a formula's type} */
  <T extends Ordered> DeviceArray<T> like(ArrayLike<T> formula, long... shape) {
    return array(Expr.of(formula).type(), shape);
  }
}
