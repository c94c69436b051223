package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.RealValue;
import dev.culebra.Scalar;
import dev.culebra.internal.element.Precision;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Runs one routine's case again and again: for every combination of what the case asks for with
 * {@link #each}, and with seeded choices of what it asks for with {@link #any}.
 */
final class Trial {
  /** Runs only every nth combination, for a slow tool such as a memory checker. */
  private static final int EVERY = Integer.getInteger("culebra.test.blas.every", 1);

  private static final List<Integer> SIZES = List.of(0, 1, 2, 3, 5, 9);
  private static final Map<String, List<Method>> OVERLOADS = new ConcurrentHashMap<>();

  /** A coefficient's value, and what the routine is given. */
  record Factor(Term value, Scalar<?> given) {
    boolean isZeroOnHost() {
      return value.isZero() && !(given instanceof DeviceScalar<?>);
    }
  }

  final String routine;
  final boolean complex;
  final Sheet sheet;
  final Blas blas;
  final SplittableRandom random;

  /** The size of the batch, or 0 for a routine on single operands. */
  int count;

  /** The item that the reference is computing. */
  int item;

  private final List<int[]> odometer = new ArrayList<>();
  private int wheel;
  private List<Integer> sizes = SIZES;
  private List<Object> description = new ArrayList<>();
  private boolean sampled;
  private boolean skipped;
  private long cases;

  Trial(DeviceStream stream, ElementType<? extends Numeric<?>> type, String routine) {
    this.routine = routine;
    this.complex = type.kind().isComplex();
    this.sheet = new Sheet(stream, type);
    this.blas = stream.blas();
    this.random = new SplittableRandom(routine.hashCode());
  }

  /**
   * Goes through all combinations until {@code least} cases have run, and once at a larger size.
   */
  void run(int least, int pastATile, Consumer<Trial> oneCase) {
    while (cases < least) {
      allCombinations(oneCase);
    }
    sizes = List.of(pastATile, pastATile, pastATile + 3, 7);
    sampled = true;
    for (long enough = cases + 16; cases < enough; ) {
      allCombinations(oneCase);
    }
    sheet.flush();
    sheet.buffer.close();
    List<String> failures = sheet.failures;
    assertThat(failures.size())
        .as(
            () ->
                "failures in "
                    + cases
                    + " cases, such as\n"
                    + String.join(
                        "\n",
                        IntStream.range(0, 6)
                            .mapToObj(i -> failures.get(i * failures.size() / 6))
                            .distinct()
                            .toList()))
        .isZero();
  }

  private void allCombinations(Consumer<Trial> oneCase) {
    do {
      wheel = 0;
      item = 0;
      skipped = random.nextInt(EVERY) != 0;
      description = new ArrayList<>(List.of(routine));
      oneCase.accept(this);
      while (!odometer.isEmpty() && ++odometer.getLast()[0] == odometer.getLast()[1]) {
        odometer.removeLast();
      }
    } while (!odometer.isEmpty());
  }

  <V> V each(String name, List<V> options) {
    if (wheel == odometer.size()) {
      odometer.add(new int[] {0, options.size()});
    }
    return note(name, options.get(odometer.get(wheel++)[0]));
  }

  <V> V any(String name, List<V> options) {
    return note(name, options.get(random.nextInt(options.size())));
  }

  private <V> V note(String name, V choice) {
    description.add(Map.entry(name, choice));
    return choice;
  }

  /** A batch multiplies the work, so its sizes are only sampled. */
  int size(String name) {
    return count > 0 || sampled ? any(name, sizes) : each(name, sizes);
  }

  void batched() {
    count = any("count", List.of(1, 2, 3, 7));
  }

  Factor factor(String name, boolean mayBeComplex) {
    boolean isComplex = complex && mayBeComplex;
    Term value =
        any(
            name,
            List.of(
                Term.ZERO,
                Term.ONE,
                Term.of(0.75, 0),
                Term.of(-1.25, isComplex ? 0.5 : 0),
                Term.of(isComplex ? 0 : -1, isComplex ? -1.5 : 0)));
    if (!any("on device", List.of(false, false, true))) {
      return new Factor(
          value,
          value.im() == 0 ? Scalar.of(value.re()) : new ComplexValue(value.re(), value.im()));
    }
    int place = sheet.reserve(1, Double.NaN);
    sheet.put(place, value.re(), isComplex ? value.im() : Double.NaN);
    return new Factor(
        value, mayBeComplex ? sheet.buffer.element(place) : realParts(place, 1).element(0));
  }

  DeviceBuffer<?> realParts(int place, int length) {
    ElementType<?> real = Precision.of(sheet.buffer.type()).isSingle() ? F32.TYPE : F64.TYPE;
    return sheet.buffer.slice(place, length).reinterpret(real);
  }

  void forEachItem(Runnable reference) {
    for (item = 0; !skipped && item < Math.max(1, count); item++) {
      reference.run();
    }
  }

  /** Queues the routine by its name, so that one case serves a family, whatever its bounds on T. */
  void call(Object... arguments) {
    boolean doubles =
        random.nextBoolean()
            && Arrays.stream(arguments)
                .allMatch(
                    each -> !(each instanceof Factor factor) || factor.given instanceof RealValue);
    Object[] given =
        Arrays.stream(arguments)
            .map(
                each ->
                    switch (each) {
                      case Factor factor -> doubles ? (Object) factor.value.re() : factor.given;
                      case Model model -> model.view();
                      default -> each;
                    })
            .toArray();
    List<Method> overloads =
        OVERLOADS.computeIfAbsent(
            routine,
            name ->
                Arrays.stream(Blas.class.getMethods())
                    .filter(m -> m.getName().equals(name))
                    .toList());
    Method method = overloads.stream().filter(m -> takes(m, given)).findFirst().orElseThrow();
    queue(
        () -> {
          try {
            method.invoke(blas, given);
          } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause
                ? cause
                : new IllegalStateException(e.getCause());
          } catch (IllegalAccessException e) {
            throw new LinkageError(routine, e);
          }
        });
  }

  private static boolean takes(Method method, Object[] given) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == given.length
        && IntStream.range(0, types.length)
            .allMatch(
                i ->
                    types[i] == double.class
                        ? given[i] instanceof Double
                        : types[i].isInstance(given[i]));
  }

  void queue(Runnable call) {
    cases++;
    if (!skipped) {
      sheet.commit(description, call);
    } else {
      sheet.discard();
    }
  }
}
