package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.Extension;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuPlatform;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.primitives.Code;
import dev.culebra.internal.primitives.PrimitiveBackend;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Span;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Launches maps, folds and look-ups. NVRTC or hipRTC compiles them, so they need no toolchain. */
final class OwnKernels {
  private static final int THREADS = 256;
  private static final int ITEMS = 4;
  private static final int SHARED_COUNTS = 8192;
  private static final Extension<Map<Entry, MemorySegment>> FUNCTIONS =
      new Extension<>(_ -> new HashMap<>(), _ -> {});

  /** A kernel file with its lambdas, or its types A, B and C. */
  record Source(String file, List<Code> lambdas, List<ElementKind> types) {
    static Source map(Code... lambdas) {
      return new Source("map.cu", List.of(lambdas), List.of());
    }

    static Source lookup(ElementKind a, ElementKind b, ElementKind c) {
      return new Source("lookup.cu", List.of(), List.of(a, b, c));
    }

    byte[] compile(GpuPlatform platform, String architecture) {
      StringBuilder text = new StringBuilder(Cpp.file("operations.h"));
      text.append(
          "#define THREADS " + THREADS + "\n#define ITEMS " + ITEMS + "\nnamespace culebra {\n");
      for (int i = 0; i < lambdas.size(); i++) {
        text.append(Cpp.lambda(i == 0 ? "Function" : "Operator", lambdas.get(i)));
      }
      for (int i = 0; i < types.size(); i++) {
        text.append(Cpp.typedef("ABC".substring(i, i + 1), types.get(i)));
      }
      text.append(lambdas.size() > 1 ? "}\n#define FOLDS\n" : "}\n")
          .append(Cpp.file("kernels/" + file));
      List<String> options = List.of(Toolchain.of(architecture).noContraction);
      return platform.compiler().compileCached(file, text.toString(), architecture, options);
    }
  }

  private record Entry(Source source, String name) {}

  private final PrimitiveBackend backend;
  private final GpuStream stream;

  OwnKernels(PrimitiveBackend backend, GpuStream stream) {
    this.backend = backend;
    this.stream = stream;
  }

  void transform(Program function, Span out, Span[] inputs) {
    launch(Source.map(function.code()), "transform")
        .bytes(inputs(function, inputs))
        .arg(out.length())
        .arg(out.address())
        .arg(out.stride())
        .run(blocks(Math.ceilDiv(out.length(), ITEMS), 1024), THREADS);
  }

  void fold(
      Program function, long length, Program operator, long initial, Span out, Span[] inputs) {
    Source source = Source.map(function.code(), operator.code());
    MemorySegment constants =
        MemorySegment.ofArray(operator.constants(Cpp.constantSlots(operator.constantCount())));
    int blocks = blocks(length, 16);
    long partials = backend.scratch(out.kind(), blocks).address();
    launch(source, "fold_blocks")
        .bytes(inputs(function, inputs))
        .arg(length)
        .bytes(constants)
        .arg(partials)
        .run(blocks, THREADS);
    launch(source, "fold_partials")
        .arg(partials)
        .arg((long) blocks)
        .bytes(constants)
        .arg(initial)
        .arg(out.address())
        .run(1, THREADS);
  }

  void search(Span sorted, Span queries, PrimitiveBackend.Search search, Span out) {
    launch(Source.lookup(sorted.kind(), queries.kind(), out.kind()), "search")
        .arg(sorted.address())
        .arg(sorted.length())
        .arg(queries.address())
        .arg(queries.length())
        .arg(
            switch (search) {
              case LOWER_BOUND -> 0;
              case UPPER_BOUND -> 1;
              case CONTAINS -> 2;
            })
        .arg(out.address())
        .forEach(queries.length());
  }

  /** Runs {@code gather} or {@code scatter}, between {@code indexed} and {@code sequential}. */
  void move(String name, Span indexed, Span indices, Span sequential) {
    launch(Source.lookup(indexed.kind(), indices.kind(), indices.kind()), name)
        .arg(indexed.address())
        .arg(indexed.stride())
        .arg(indexed.length())
        .arg(indices.address())
        .arg(indices.stride())
        .arg(indices.length())
        .arg(sequential.address())
        .arg(sequential.stride())
        .forEach(indices.length());
  }

  void histogram(Span samples, int channels, PrimitiveBackend.Bins bins, Span counts) {
    int shared = counts.length() <= SHARED_COUNTS ? (int) counts.length() : 0;
    // A block's own counts have 32 bits.
    int blocks = (int) Math.max(blocks(samples.length(), 8), samples.length() >> 30);
    launch(Source.lookup(samples.kind(), samples.kind(), counts.kind()), "histogram")
        .arg(samples.address())
        .arg(samples.stride())
        .arg(samples.length())
        .arg(channels)
        .arg(bins.count())
        .arg(bins.edges().address())
        .arg(bins.lower())
        .arg(bins.upper())
        .arg(shared)
        .arg(counts.address())
        .run(blocks, 1, 1, THREADS, 1, 1, shared * Integer.BYTES);
  }

  /** {@return the struct {@code Inputs} of {@code map.cu}} */
  private static MemorySegment inputs(Program function, Span[] inputs) {
    long[] constants = function.constants(Cpp.constantSlots(function.constantCount()));
    long[] fields = new long[6 + constants.length];
    for (int i = 0; i < inputs.length; i++) {
      fields[2 * i] = inputs[i].address();
      fields[2 * i + 1] = inputs[i].stride();
    }
    System.arraycopy(constants, 0, fields, 6, constants.length);
    return MemorySegment.ofArray(fields);
  }

  private int blocks(long threads, int mostPerProcessor) {
    return (int)
        Math.min(
            Math.ceilDiv(threads, THREADS),
            (long) mostPerProcessor * stream.device().properties().processors());
  }

  private Launch launch(Source source, String name) {
    return stream.launch(
        stream.extension(FUNCTIONS).computeIfAbsent(new Entry(source, name), this::load));
  }

  private MemorySegment load(Entry entry) {
    GpuDevice device = stream.device();
    // Compiled before the lock on the device's modules is taken, so that other streams carry on.
    byte[] image = entry.source.compile(device.platform(), device.properties().architecture());
    return device
        .modules()
        .function(device.modules().shared(entry.source.toString(), () -> image), entry.name);
  }
}
