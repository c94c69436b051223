package dev.culebra.internal.formula.host;

import static java.lang.invoke.MethodType.methodType;

import dev.culebra.ElementKind;
import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.formula.scalar.Evaluator;
import dev.culebra.internal.formula.scalar.HiddenCopies;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The loop of a {@link Fusion}. Its frame has the numbers that are the same in all lanes. */
abstract class FusedLoop {
  private static final BoundedCache<Form, FusedLoop> LOADED = new BoundedCache<>(256, _ -> {});

  /** What a slot of the frame gives a lane: itself plus a step for each, or the element there. */
  record Input(long step, @Nullable ElementKind loaded) {}

  /** A lane's value. */
  sealed interface Tree {}

  record Leaf(int input) implements Tree {}

  record Apply(Op op, ElementKind from, ElementKind to, List<Tree> operands) implements Tree {}

  /** The operands of a fold; or with no reducer, what is stored, {@code step} bytes apart. */
  record Form(
      List<Input> inputs,
      List<Tree> terms,
      ElementKind kind,
      long step,
      @Nullable Reducer reducer) {}

  /** What a copy of {@link FusedTemplate} is made for. */
  record Shape(MethodHandle first, MethodHandle second, Arithmetic.Body combine, Form form) {}

  private record Count() implements Arithmetic.Body {
    @Override
    public long apply(long first, long lane, long step) {
      return first + lane * step;
    }
  }

  static FusedLoop of(Form form) {
    return LOADED.get(
        form,
        _ ->
            HiddenCopies.make(
                MethodHandles.lookup(),
                "FusedTemplate",
                FusedLoop.class,
                new Shape(
                    compile(form.terms.getFirst(), form.inputs),
                    compile(form.terms.getLast(), form.inputs),
                    Arithmetic.of(
                        form.reducer instanceof Reducer.Builtin(Op op) ? op : Op.ADD,
                        form.kind,
                        form.kind),
                    form)));
  }

  /** {@return a handle of {@link Evaluator}'s type, whose first element is the lane} */
  private static MethodHandle compile(Tree tree, List<Input> inputs) {
    List<MethodHandle> values = new ArrayList<>();
    for (Input input : inputs) {
      values.add(
          Evaluator.call(
              input.loaded == null ? new Count() : Accesses.of(input.loaded),
              List.of(
                  Evaluator.load(values.size()),
                  Evaluator.parameter(0),
                  Evaluator.constant(input.step))));
    }
    return Evaluator.call(
        compile(tree, methodType(long.class, Collections.nCopies(inputs.size(), long.class))),
        values);
  }

  private static MethodHandle compile(Tree tree, MethodType ofInputs) {
    return switch (tree) {
      case Leaf(int input) ->
          MethodHandles.permuteArguments(MethodHandles.identity(long.class), ofInputs, input);
      case Apply apply ->
          Evaluator.call(
              Arithmetic.of(apply.op, apply.from, apply.to),
              apply.operands.stream().map(operand -> compile(operand, ofInputs)).toList());
    };
  }

  abstract void store(long[] frame, long address, int count);

  /** {@return the fold of some lanes by a builtin operation} */
  abstract long fold(long[] frame, int count);

  /** {@return two doubles, whose sum is that of some lanes} */
  abstract double[] sum(long[] frame, int count);

  /** Writes the least key of some lanes, and its least position. */
  abstract void findLeast(long[] frame, int count, long[] key, long[] position);
}
