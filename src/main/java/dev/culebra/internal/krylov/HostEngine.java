package dev.culebra.internal.krylov;

import static dev.culebra.internal.krylov.Arithmetic.real;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.Numeric;
import dev.culebra.internal.Call;
import dev.culebra.internal.sparse.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Interprets a recurrence, a statement at a time. */
final class HostEngine<T extends Numeric<?>> extends Engine<T> {
  private final HostVectors vectors;
  private final ComplexValue[] registers;
  private int iteration;
  private int cause;
  private double residual;

  HostEngine(Problem<T> problem) {
    super(problem);
    vectors = new HostVectors(problem.order(), precision.isComplex());
    registers = new ComplexValue[problem.recurrence().registers];
  }

  @Override
  public void start(double target) {
    Arrays.fill(registers, real(0));
    iteration = 0;
    cause = 0;
    run(problem.recurrence().start);
  }

  @Override
  public Progress advance(int limit) {
    int before = iteration;
    int earlierCause = cause;
    run(problem.recurrence().iteration);
    // A breakdown behind a finished iteration is told at the next, as a GPU's log does.
    return iteration > before
        ? new Progress(new double[] {residual}, earlierCause)
        : new Progress(new double[0], cause);
  }

  private void run(List<Step> steps) {
    for (int i = 0; i < steps.size() && cause == 0; i++) {
      if (steps.get(i) instanceof Step.Apply apply) {
        call(apply);
      } else {
        try (Call call = Call.begin(stream)) {
          run(call, steps.get(i));
        }
      }
    }
  }

  private void run(Call call, Step step) {
    switch (step) {
      case Step.Combine(var target, var terms) ->
          vectors.combine(
              terms.stream()
                  .map(t -> new HostVectors.Term(evaluate(t.factor()), at(call, t.vector())))
                  .toList(),
              at(call, target));
      case Step.Dot(var result, var conjugated, var other) -> {
        ComplexValue sum = vectors.dots(List.of(at(call, conjugated)), at(call, other))[0];
        registers[result.index()] = sum;
        cause = Arithmetic.isFinite(sum) ? 0 : Recurrence.NOT_FINITE;
      }
      case Step.Append(var vector) ->
          stream.copy(vector(vector), basis.slice(iteration * stride, problem.order()));
      case Step.Orthogonalize(var vector, int pass) -> orthogonalize(call, at(call, vector), pass);
      case Step.Assign(var target, var value) -> registers[target.index()] = evaluate(value);
      case Step.Subdiagonal(var value) ->
          HostVectors.set(coefficients(call, 0), iteration + 1L, evaluate(value));
      case Step.BreakIf test ->
          cause = evaluate(test.value()).abs() <= evaluate(test.floor()).abs() ? test.cause() : 0;
      case Step.Finish(var norm) -> {
        residual = evaluate(norm).re();
        iteration++;
      }
      case Step.Apply _ -> throw new IllegalArgumentException("users' code runs outside a call");
    }
  }

  private void orthogonalize(Call call, Values vector, int pass) {
    Values coefficients = coefficients(call, pass);
    List<HostVectors.Term> terms = new ArrayList<>(List.of(new HostVectors.Term(real(1), vector)));
    Values first = at(call, basis);
    List<Values> columns =
        IntStream.rangeClosed(0, iteration).mapToObj(j -> first.from(j * stride)).toList();
    ComplexValue[] dots = vectors.dots(columns, vector);
    for (int j = 0; j <= iteration; j++) {
      HostVectors.set(coefficients, j, dots[j]);
      terms.add(
          new HostVectors.Term(
              Arithmetic.negated(HostVectors.get(coefficients, j)), columns.get(j)));
    }
    vectors.combine(terms, vector);
  }

  private Values coefficients(Call call, int pass) {
    return at(call, hessenberg).from(pass * hessenberg.length() / 2 + columnStart(iteration));
  }

  private Values at(Call call, Step.Vector vector) {
    return at(call, work).from(vector.index() * stride);
  }

  private Values at(Call call, DeviceBuffer<T> buffer) {
    return new Values(call.write(buffer).address(), precision);
  }

  private ComplexValue evaluate(Formula scalar) {
    return switch (scalar) {
      case Formula.Register(int index) -> registers[index];
      case Formula.Constant(int value) -> real(value);
      case Formula.Epsilon() -> real(precision.isSingle() ? Math.ulp(1f) : Math.ulp(1.0));
      case Formula.Unary(var function, var argument) ->
          switch (function) {
            case NEGATED -> Arithmetic.negated(evaluate(argument));
            case CONJUGATE -> Arithmetic.conjugate(evaluate(argument));
            case ROOT -> real(Math.sqrt(evaluate(argument).re()));
          };
      case Formula.Binary(var operator, var left, var right) ->
          switch (operator) {
            case TIMES -> Arithmetic.times(evaluate(left), evaluate(right));
            case OVER -> Arithmetic.over(evaluate(left), evaluate(right));
            case LENGTH -> real(Math.hypot(evaluate(left).abs(), evaluate(right).abs()));
          };
    };
  }
}
