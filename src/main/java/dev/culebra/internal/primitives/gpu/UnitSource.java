package dev.culebra.internal.primitives.gpu;

import static java.util.stream.Collectors.joining;

import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.gpu.KernelSource;
import java.util.Collection;

/** The C++ text of one instantiation. Its first line describes it. */
record UnitSource(String text) {
  private static String prelude() {
    return KernelSource.file("shim/interface.h")
        + KernelSource.file("operations.h")
        + KernelSource.file("shim/common.h");
  }

  /** {@return one file for the compiler, which exports each unit under its {@link #name}} */
  static String join(Collection<UnitSource> units) {
    return prelude()
        + units.stream()
            .map(unit -> "#define CULEBRA_UNIT " + unit.name() + "\n" + unit.text)
            .collect(joining());
  }

  /** {@return a name that changes with any of the source, so that a stale build is never taken} */
  String name() {
    return "culebra_" + DiskCache.hash(prelude() + text);
  }

  String description() {
    return text.substring("// ".length(), text.indexOf('\n'));
  }
}
