package dev.culebra.primitives;

import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Program;

/**
 * What a user's function made of its parameters. It may be a formula that reads other views too.
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record Lambda(Node result, Node... parameters) {
  Program program() {
    return Program.of(result, parameters);
  }
}
