package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.scalar.Interpreter;
import dev.culebra.testing.Command;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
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
    for (int tree = 0; tree < 40; tree++) {
      List<Type<?>> types = List.of(type, type, RandomExpression.anyType(random));
      RandomExpression<T> expression = RandomExpression.of(random, type, types, 2 + tree % 5);
      long[][] values = new long[3][];
      Arrays.setAll(values, k -> types.get(k).any(random, N));
      for (int i = 0; i < N; i++) {
        long[] given = {values[0][i], values[1][i], values[2][i]};
        Expr<?>[] constants = new Expr<?>[3];
        Arrays.setAll(
            constants,
            k ->
                new Expr<>(
                    Node.constant(
                        types.get(k).kind(),
                        Elements.of(types.get(k).kind(), types.get(k).number(given[k])))));
        Node root =
            expression
                .expr()
                .apply(new RandomExpression.Inputs(constants[0], constants[1], constants[2]))
                .node;
        assertThat(
                type.ofNumber(
                    Elements.toNumber(type.kind(), Interpreter.tryEvaluate(unchecked(root)))))
            .as(expression.text())
            .isEqualTo(expression.reference().at(given));
      }
    }
  }

  /** The interpreter takes no checks, and these trees guard each division. */
  private static Node unchecked(Node node) {
    return node.operation() instanceof Operation.Check
        ? unchecked(node.operand(0))
        : node.on(node.operands().stream().map(InterpreterTest::unchecked).toArray(Node[]::new));
  }

  @Test
  void aShortMapIsCompiledOnlyOnceItHasRunOften() throws Exception {
    List<String> lines =
        Command.run(Command.java("-verbose:class", Child.class.getName()))
            .succeeded()
            .lines()
            .filter(line -> line.startsWith("result") || line.contains("host.TileTemplate"))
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
          stream
              .primitives()
              .transform(stream.upload(new long[] {0, 1, 2}), i -> i.times(i), x.strided(0, 3, 2));
          System.out.println("result " + Arrays.toString(stream.download(x)));
        }
      }
    }

    private Child() {}
  }
}
