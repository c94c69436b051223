package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.expr.Interpreter;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Strided;
import dev.culebra.testing.Command;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The host interprets only a program's first short maps, which other tests seldom are. */
class InterpreterTest {
  static final List<Type<?>> ALL_TYPES = Type.ALL;
  private static final int N = 50;

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void randomTreesComputeWhatJavaDoes(Type<T> type) {
    SplittableRandom random = new SplittableRandom(type.kind().name().hashCode());
    try (Device host = Device.open("host");
        DeviceStream stream = host.newStream()) {
      for (int tree = 0; tree < 40; tree++) {
        List<Type<?>> types = List.of(type, type, RandomExpression.anyType(random));
        RandomExpression<T> expression = RandomExpression.of(random, type, types, 2 + tree % 5);
        Node[] nodes = new Node[3];
        long[][] values = new long[3][];
        Strided[] inputs = new Strided[3];
        for (int k = 0; k < 3; k++) {
          nodes[k] = Node.input(k, types.get(k).kind());
          values[k] = types.get(k).any(random, N);
          inputs[k] = Strided.of(types.get(k).upload(stream, values[k]));
        }
        var parameters =
            new RandomExpression.Inputs(
                new Expr<>(nodes[0]), new Expr<>(nodes[1]), new Expr<>(nodes[2]));
        DeviceBuffer<T> out = type.allocate(stream, N);

        Interpreter.map(
            Program.of(expression.expr().apply(parameters).node, nodes), Strided.of(out), inputs);

        assertThat(type.download(stream, out))
            .as(expression.text())
            .containsExactly(
                IntStream.range(0, N)
                    .mapToObj(i -> new long[] {values[0][i], values[1][i], values[2][i]})
                    .mapToLong(expression.reference()::at)
                    .toArray());
      }
    }
  }

  @Test
  void aShortMapIsCompiledOnlyOnceItHasRunOften() throws Exception {
    List<String> lines =
        Command.run(Command.java("-verbose:class", Child.class.getName()))
            .succeeded()
            .lines()
            .filter(line -> line.startsWith("result") || line.contains("expr.LoopsTemplate"))
            .map(line -> line.startsWith("result") ? line : "compiled")
            .toList();

    assertThat(lines.getFirst()).isNotEqualTo("compiled");
    assertThat(lines).containsOnly("result [0, 7, 1, 7, 4, 7]", "compiled");
  }

  static final class Child {
    public static void main(String[] arguments) {
      try (Device host = Device.open("host");
          DeviceStream stream = host.newStream()) {
        for (int round = 0; round < 1000; round++) {
          DeviceBuffer<I64> x = stream.upload(new long[] {7, 7, 7, 7, 7, 7});
          stream.primitives().tabulate(i -> i.times(i), x.strided(0, 3, 2));
          System.out.println("result " + Arrays.toString(stream.download(x)));
        }
      }
    }

    private Child() {}
  }
}
