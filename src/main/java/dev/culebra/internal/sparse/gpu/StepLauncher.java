package dev.culebra.internal.sparse.gpu;

import dev.culebra.internal.Precision;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.sparse.Step;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Runs a {@link Step} as the kernel of its name, whose struct has 8 bytes for each number in it.
 */
final class StepLauncher {
  private static final String FILE = "sparse_steps.cu";
  private static final ClassValue<List<Method>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> fields =
              Arrays.stream(type.getRecordComponents())
                  // A kernel is compiled for its precision.
                  .filter(field -> field.getType() != Precision.class)
                  .map(RecordComponent::getAccessor)
                  .toList();
          fields.forEach(field -> field.setAccessible(true));
          return fields;
        }
      };

  private final GpuStream queue;
  private final Map<Variant, MemorySegment> kernels = new HashMap<>();

  private record Variant(Class<?> step, Precision precision) {}

  StepLauncher(GpuStream queue) {
    this.queue = queue;
  }

  /** Each is compiled alone: a program uses few, and all of them together take seconds. */
  private MemorySegment load(Variant variant) {
    GpuDevice device = queue.device();
    String name = variant.step.getSimpleName();
    String source = RuntimeCompiler.resource("common.cuh") + RuntimeCompiler.resource(FILE);
    List<String> options = List.of("-DPRECISION=" + variant.precision.ordinal(), "-DONLY=" + name);
    String architecture = device.properties().architecture();
    MemorySegment module =
        device
            .modules()
            .shared(
                FILE + options,
                () ->
                    device
                        .platform()
                        .compiler()
                        .compileCached(FILE, source, architecture, options));
    return device.modules().function(module, "run" + name);
  }

  void run(Precision precision, long count, Step step) {
    LongStream.Builder words = LongStream.builder();
    try {
      flatten(step, words);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read " + step.getClass(), e);
    }
    queue
        .launch(kernels.computeIfAbsent(new Variant(step.getClass(), precision), this::load))
        .arg(count)
        .bytes(MemorySegment.ofArray(words.build().toArray()))
        .forEach(count);
  }

  private static void flatten(Object value, LongStream.Builder words)
      throws ReflectiveOperationException {
    switch (value) {
      case Long number -> words.add(number);
      case Double number -> words.add(Double.doubleToRawLongBits(number));
      case Boolean flag -> words.add(flag ? 1 : 0);
      default -> {
        for (Method field : FIELDS.get(value.getClass())) {
          flatten(field.invoke(value), words);
        }
      }
    }
  }
}
