package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Program;

/**
 * What a user's function made of its parameters. It may be a formula that reads other views too.
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record Lambda(Node result, Node... parameters) {
  static Lambda identity(ElementKind kind) {
    Node element = Node.input(0, kind);
    return new Lambda(element, element);
  }

  Program program() {
    return parameters.length == 1 && result == parameters[0]
        ? Program.identity(result.kind())
        : Program.of(result, parameters);
  }
}
