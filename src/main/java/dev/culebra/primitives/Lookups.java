package dev.culebra.primitives;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Words;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;

/** The primitives that move elements by index. */
record Lookups(DeviceStream stream) {
  void gather(
      DeviceVector<?> source, DeviceVector<?> indices, DeviceVector<?> out, boolean checks) {
    Checks.length("out", out, indices.length());
    Operands.run(
        stream,
        Operands.of(source, indices),
        Operands.of(out),
        on -> {
          if (checks) {
            checkIndices(on, "gather", indices, source.length());
          }
          Node at = Layouts.view(Region.of(indices));
          Node zero = Node.literal(Words.kindFor(source.type().kind()), 0);
          new Evaluation(
                  Words.write(
                      word -> Layouts.takeAlong(Words.read(Region.of(source), word), 0, at, zero),
                      Region.of(out)))
              .run(on.call);
        });
  }

  void scatter(
      DeviceVector<?> in, DeviceVector<?> indices, DeviceVector<?> target, boolean checks) {
    Checks.length("indices", indices, in.length());
    Checks.disjoint("target", target, in, indices);
    Operands.run(
        stream,
        Operands.of(in, indices),
        Operands.of(target),
        on -> {
          if (checks) {
            checkIndices(on, "scatter", indices, target.length());
          }
          for (int word = 0; word < Words.count(in.type().kind()) && in.length() > 0; word++) {
            on.backend.scatter(wordOf(in, word), Strided.of(indices), wordOf(target, word));
          }
        });
  }

  private static Strided wordOf(DeviceVector<?> vector, int word) {
    return Strided.of(Region.of(vector).part(Words.kindFor(vector.type().kind()), word));
  }

  private static void checkIndices(
      Operands on, String operation, DeviceVector<?> indices, long length) {
    Node all = Layouts.view(Region.of(indices));
    long at = on.findFirst(operation, Layouts.isBelow(all.cast(ElementKind.I64), length).not());
    if (at >= 0) {
      throw new IndexOutOfBoundsException(
          "indices[%d] is %s, but there are %d elements"
              .formatted(
                  at,
                  Elements.toNumber(
                      all.kind(), Evaluation.fetch(on.call, Layouts.slice(all, 0, at, 1, 1))),
                  length));
    }
  }
}
