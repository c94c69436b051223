package dev.culebra.internal.sparse;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.internal.element.Precision;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Moves numbers of any precision between a view and doubles, of which a complex one has two. */
public final class HostValues {
  public static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private HostValues() {}

  /** The caller has checked that an array can hold them. */
  public static double[] download(DeviceStream stream, DeviceArray<?> source) {
    Precision precision = Precision.of(source.type());
    double[] values = new double[(int) source.count() * (precision.isComplex() ? 2 : 1)];
    if (precision.isSingle()) {
      float[] singles = new float[values.length];
      stream.download(source, MemorySegment.ofArray(singles));
      Arrays.setAll(values, i -> singles[i]);
    } else {
      stream.download(source, MemorySegment.ofArray(values));
    }
    return values;
  }

  public static void upload(DeviceStream stream, double[] values, DeviceArray<?> target) {
    if (!Precision.of(target.type()).isSingle()) {
      stream.upload(MemorySegment.ofArray(values), target);
      return;
    }
    float[] rounded = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      rounded[i] = (float) values[i];
    }
    stream.upload(MemorySegment.ofArray(rounded), target);
  }
}
