package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementKind;
import dev.culebra.F32;
import dev.culebra.Real;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.formula.scalar.Interpreter;
import dev.culebra.testing.Command;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The host's own polynomials, against {@link StrictMath} and the C library's error function. */
class HostFunctionsTest {
  static final List<Type<?>> REALS = List.of(new Type<>(F32.TYPE), Type.DOUBLE);

  private static final int COUNT = Integer.getInteger("culebra.test.arguments", 60_000);

  /** Where a function overflows, underflows or changes its method. */
  private static final double[] EDGES = {
    0,
    Double.MIN_VALUE,
    Float.MIN_VALUE,
    Double.MIN_NORMAL,
    Float.MIN_NORMAL,
    0.5,
    Math.sqrt(0.5),
    1,
    2,
    10,
    20,
    27.2,
    28,
    40,
    88.72284,
    103.97208,
    709,
    709.782712893384,
    745.1332191019411,
    0x1p16,
    0x1p19,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private final SplittableRandom random = new SplittableRandom(7);
  private final Device host = Device.open("host");
  private final DeviceStream stream = host.newStream();

  private record Case<T extends Real<T>>(
      String name, int ulps, BinaryOperator<Expr<T>> formula, DoubleBinaryOperator reference) {}

  private static <T extends Real<T>> List<Case<T>> cases() {
    return List.of(
        new Case<T>("exp", 1, (x, _) -> Maths.exp(x), (x, _) -> StrictMath.exp(x)),
        new Case<T>("expm1", 2, (x, _) -> Maths.expm1(x), (x, _) -> StrictMath.expm1(x)),
        new Case<T>("tanh", 4, (x, _) -> Maths.tanh(x), (x, _) -> StrictMath.tanh(x)),
        new Case<T>("log", 1, (x, _) -> Maths.log(x), (x, _) -> StrictMath.log(x)),
        new Case<T>("log1p", 2, (x, _) -> Maths.log1p(x), (x, _) -> StrictMath.log1p(x)),
        new Case<T>("sin", 2, (x, _) -> Maths.sin(x), (x, _) -> StrictMath.sin(x)),
        new Case<T>("cos", 2, (x, _) -> Maths.cos(x), (x, _) -> StrictMath.cos(x)),
        new Case<T>("erf", 4, (x, _) -> Maths.erf(x), (x, _) -> fromC(Op.ERF, x)),
        new Case<T>("erfc", 6, (x, _) -> Maths.erfc(x), (x, _) -> fromC(Op.ERFC, x)),
        new Case<T>("pow", 1, Maths::pow, StrictMath::pow));
  }

  private static double fromC(Op op, double x) {
    return Type.real(
        Arithmetic.of(op, ElementKind.F64, ElementKind.F64)
            .apply(Double.doubleToLongBits(x), 0, 0));
  }

  @AfterEach
  void close() {
    host.close();
  }

  @ParameterizedTest
  @FieldSource("REALS")
  <T extends Real<T>> void eachIsWithinAFewUlpsAndHasJavasSpecialValues(Type<T> type) {
    long[] x = arguments(type, COUNT);
    long[] y = arguments(type, COUNT);
    for (Case<T> each : HostFunctionsTest.<T>cases()) {
      long[] actual = evaluate(type, each, x, y);
      for (int i = 0; i < x.length; i++) {
        long expected = type.ofReal(each.reference.applyAsDouble(Type.real(x[i]), Type.real(y[i])));
        double size = Math.abs(Type.real(expected));
        double ulp = type.bits() == 32 ? Math.ulp((float) size) : Math.ulp(size);
        double error = Math.abs(Type.real(actual[i]) - Type.real(expected)) / ulp;
        // An error of 0 between different bits is a zero of the wrong sign.
        if (actual[i] != expected && !(error > 0 && error <= each.ulps && Type.real(x[i]) != 0)) {
          throw new AssertionError(
              "%s(%s, %s) is %s, not %s"
                  .formatted(
                      each.name,
                      type.number(x[i]),
                      type.number(y[i]),
                      type.number(actual[i]),
                      type.number(expected)));
        }
      }
    }
  }

  @ParameterizedTest
  @FieldSource("REALS")
  <T extends Real<T>> void aResultDependsOnNeitherItsPlaceNorTheInterpreter(Type<T> type) {
    long[] x = arguments(type, 2000);
    long[] y = arguments(type, x.length);
    for (Case<T> each : HostFunctionsTest.<T>cases()) {
      long[] tiled = evaluate(type, each, x, y);
      long[] alone = new long[x.length];
      for (int i = 0; i < x.length; i++) {
        Expr<T> formula =
            each.formula.apply(
                Expr.constant(type.element(), type.number(x[i])),
                Expr.constant(type.element(), type.number(y[i])));
        alone[i] =
            type.ofNumber(Elements.toNumber(type.kind(), Interpreter.tryEvaluate(formula.node)));
      }
      assertThat(alone).as(each.name).isEqualTo(tiled);
    }
  }

  @Test
  void theVectorApiGivesTheSameBits() throws Exception {
    ProcessBuilder withVectors =
        Command.java("--add-modules", "jdk.incubator.vector", HostFunctionsTest.class.getName());
    assertThat(Command.run(withVectors).succeeded().strip()).isEqualTo(digestsOfFloats());
  }

  public static void main(String[] arguments) {
    var test = new HostFunctionsTest();
    System.out.println(test.digestsOfFloats());
    test.close();
  }

  private String digestsOfFloats() {
    Type<F32> type = new Type<>(F32.TYPE);
    long[] x = arguments(type, 20_000);
    return HostFunctionsTest.<F32>cases().stream()
        .map(each -> each.name + " " + Arrays.hashCode(evaluate(type, each, x, x)))
        .toList()
        .toString();
  }

  private <T extends Real<T>> long[] evaluate(Type<T> type, Case<T> each, long[] x, long[] y) {
    DeviceBuffer<T> out = type.upload(stream, x);
    stream.primitives().transform(out, type.upload(stream, y), each.formula, out);
    return type.download(stream, out);
  }

  private long[] arguments(Type<?> type, int count) {
    long[] all = new long[count];
    // Whole tiles of usual arguments come first, since those take no second look.
    Arrays.setAll(
        all, i -> type.ofReal(i < count / 2 ? random.nextDouble(4) : argument(type.bits() == 32)));
    return all;
  }

  private double argument(boolean single) {
    double edge = EDGES[random.nextInt(EDGES.length)];
    double size =
        switch (random.nextInt(6)) {
          case 0 -> edge;
          case 1 ->
              edge + random.nextInt(-2, 3) * (single ? Math.ulp((float) edge) : Math.ulp(edge));
          case 2 -> random.nextInt(1 << random.nextInt(22)) * (Math.PI / 2);
          case 3 -> single ? Float.intBitsToFloat(random.nextInt()) : Type.real(random.nextLong());
          default -> Math.scalb(random.nextDouble(), random.nextInt(-8, 11));
        };
    return random.nextBoolean() ? size : -size;
  }
}
