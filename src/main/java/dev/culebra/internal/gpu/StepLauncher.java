package dev.culebra.internal.gpu;

import dev.culebra.internal.Precision;
import dev.culebra.internal.sparse.Step;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Runs a {@link Step} as the kernel of its name, whose struct has 8 bytes for each number in it.
 */
final class StepLauncher {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          List<Method> fields =
              Arrays.stream(type.getRecordComponents())
                  // A kernel is compiled for its precision.
                  .filter(field -> field.getType() != Precision.class)
                  .map(RecordComponent::getAccessor)
                  .toList();
          fields.forEach(field -> field.setAccessible(true));
          return new Shape(new GpuKernel("sparse_steps.cu", "run" + type.getSimpleName()), fields);
        }
      };

  private record Shape(GpuKernel kernel, List<Method> fields) {}

  private StepLauncher() {}

  static void run(GpuStream queue, Precision precision, long count, Step step) {
    LongStream.Builder words = LongStream.builder();
    try {
      flatten(step, words);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read " + step.getClass(), e);
    }
    queue
        .launch(SHAPES.get(step.getClass()).kernel, precision)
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
        for (Method field : SHAPES.get(value.getClass()).fields) {
          flatten(field.invoke(value), words);
        }
      }
    }
  }
}
