package dev.culebra.benchmarks;

import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.Ordered;
import dev.culebra.Real;
import dev.culebra.Scope;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import java.util.stream.LongStream;

/** Culebra on inputs that are made on the device. */
abstract class ArrayPeer implements Peer {
  final DeviceStream stream;
  final Primitives p;
  private final Device device;
  private Scope scope;

  ArrayPeer(String deviceId) {
    device = Device.open(deviceId);
    stream = device.newStream();
    p = stream.primitives();
    scope = stream.scope();
  }

  /** {@return {@link Data}'s noise} */
  static Expr<I32> noise(int seed, long count) {
    Expr<I32> h = Expr.index(0, count).cast(I32.TYPE).plus(seed).times(0x9e3779b1);
    h = h.xor(h.shiftRightUnsigned(15)).times(0x85ebca77);
    return h.xor(h.shiftRightUnsigned(13));
  }

  <T extends Ordered> DeviceArray<T> stored(ElementType<T> type, Expr<?> flat, long... shape) {
    DeviceArray<T> array = stream.allocateArray(type, shape);
    p.evaluate(flat.cast(type), array.asVector());
    return array;
  }

  <T extends Real<T>> DeviceArray<T> reals(
      ElementType<T> type, int seed, double mean, double reach, long... shape) {
    long count = LongStream.of(shape).reduce(1, (a, b) -> a * b);
    return stored(type, noise(seed, count).cast(F64.TYPE).times(reach * 0x1p-31).plus(mean), shape);
  }

  Work repeat(Runnable once, DeviceArray<?> output) {
    return Peer.work(Peer.loop(once), stream::synchronize, () -> digest(output));
  }

  double digest(DeviceArray<?> output) {
    int step = Data.digestStep(output.count());
    long count = output.count() / step;
    Expr<F64> sampled = Expr.of(output.asVector().strided(0, count, step), F64.TYPE);
    double[] samples = stream.download(stored(F64.TYPE, sampled, count));
    return Data.digest(samples.length, i -> samples[i]);
  }

  @Override
  public void release() {
    scope.close();
    device.pool().trim();
    scope = stream.scope();
  }

  @Override
  public void close() {
    device.close();
  }
}
