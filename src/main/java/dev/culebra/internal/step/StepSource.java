package dev.culebra.internal.step;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.gpu.KernelSource;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A step's kernel. Each is compiled alone: a program uses few, and all together would take seconds.
 */
public record StepSource(Class<?> step, Precision precision) implements KernelSource {
  /** A kernel is compiled for its precision, so a record's enums are not passed. */
  private static final ClassValue<List<Method>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> fields =
              Arrays.stream(type.getRecordComponents())
                  .filter(field -> !field.getType().isEnum())
                  .map(RecordComponent::getAccessor)
                  .toList();
          fields.forEach(field -> field.setAccessible(true));
          return fields;
        }
      };

  /** {@return the steps that some classes declare, in a real and a complex precision} */
  public static List<KernelSource> declaredIn(Class<?>... holders) {
    return Stream.of(holders)
        .flatMap(holder -> Stream.of(holder.getDeclaredClasses()))
        .filter(Step.class::isAssignableFrom)
        .<KernelSource>flatMap(
            step -> Stream.of(new StepSource(step, Precision.D), new StepSource(step, Precision.C)))
        .toList();
  }

  @Override
  public String name() {
    return step.getSimpleName();
  }

  @Override
  public String text() {
    return declarations(step, precision)
        + "KERNEL run(index_t n, "
        + name()
        + " step) { LOOP FOR_EACH(i, n) step.at(i); }\n";
  }

  /** {@return the common text, and then the structs of a record and of those in it} */
  static String declarations(Class<?> type, Precision precision) {
    StringBuilder text = new StringBuilder(KernelSource.common(precision));
    text.append(KernelSource.file("steps.cuh"));
    declare(type, new HashSet<>(), text);
    return text.toString();
  }

  /** Every number takes 8 bytes, so that the struct has no padding. */
  private static String declare(Class<?> type, Set<Class<?>> declared, StringBuilder text) {
    if (type == double.class) {
      return "double";
    } else if (type == long.class || type == boolean.class) {
      return "index_t";
    }
    if (declared.add(type)) {
      StringBuilder struct = new StringBuilder("struct " + type.getSimpleName() + " {\n");
      for (Method field : FIELDS.get(type)) {
        struct.append(declare(field.getReturnType(), declared, text));
        struct.append(" ").append(field.getName()).append(";\n");
      }
      Cpp code = type.getAnnotation(Cpp.class);
      if (Step.class.isAssignableFrom(type)) {
        struct.append("METHOD void at(index_t i) const {\n").append(code.value()).append("}\n");
      } else if (code != null) {
        struct.append(code.value());
      }
      text.append(struct).append("};\n");
    }
    return type.getSimpleName();
  }

  /** {@return a record as its struct} */
  static long[] flatten(Object step) {
    LongStream.Builder words = LongStream.builder();
    try {
      flatten(step, words);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read " + step.getClass(), e);
    }
    return words.build().toArray();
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

  /** {@return a family that has only steps, and no back end of its own} */
  public static Family<Object> family(Class<?>... holders) {
    return Family.of(queue -> queue, queue -> queue, () -> declaredIn(holders));
  }
}
