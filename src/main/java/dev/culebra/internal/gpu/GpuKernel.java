package dev.culebra.internal.gpu;

import dev.culebra.internal.element.Precision;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** A kernel of a file that is compiled once for each precision. Make it a constant. */
public final class GpuKernel {
  final String name;
  private final Map<Precision, KernelSource> sources = new EnumMap<>(Precision.class);

  public GpuKernel(String file, String name) {
    this.name = name;
    for (Precision precision : Precision.values()) {
      sources.put(precision, new KernelSource.InPrecision(file, precision));
    }
  }

  KernelSource source(Precision precision) {
    return Objects.requireNonNull(sources.get(precision));
  }
}
