package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.Numeric;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.view.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Interprets a recurrence, a statement at a time. */
final class HostEngine<T extends Numeric<?>> extends Engine<T> {
  private final HostVectors vectors;
  private final Num[] registers;
  private int iteration;
  private int cause;
  private double residual;
  private double threshold;

  HostEngine(Problem<T> problem) {
    super(problem);
    vectors = new HostVectors(problem.order(), precision.isComplex());
    registers = new Num[problem.recurrence().registers];
  }

  @Override
  public void start(double target, double threshold) {
    this.threshold = threshold;
    Arrays.fill(registers, Num.real(0));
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

  private void run(List<Statement> steps) {
    for (int i = 0; i < steps.size() && cause == 0; i++) {
      if (steps.get(i) instanceof Statement.Apply apply) {
        call(apply);
      } else {
        try (Call call = Call.begin(stream)) {
          run(call, steps.get(i));
        }
      }
    }
  }

  private void run(Call call, Statement step) {
    switch (step) {
      case Statement.Combine(var target, var terms) ->
          vectors.combine(
              terms.stream()
                  .map(t -> new HostVectors.Term(evaluate(t.factor()), at(call, t.vector())))
                  .toList(),
              at(call, target));
      case Statement.Dot(var result, var conjugated, var other) -> {
        Num sum = vectors.dots(List.of(at(call, conjugated)), at(call, other))[0];
        registers[result.index()] = sum;
        cause = sum.isFinite() ? 0 : Recurrence.NOT_FINITE;
      }
      case Statement.Append(var vector, int which) ->
          stream.copy(
              vector(vector),
              basis.slice(
                  ((long) which * problem.basisColumns() + iteration) * stride, problem.order()));
      case Statement.Orthogonalize(var vector, int pass) ->
          orthogonalize(call, at(call, vector), pass);
      case Statement.Assign(var target, var value) -> registers[target.index()] = evaluate(value);
      case Statement.Subdiagonal(var value) ->
          coefficients(call, 0).set(iteration + 1L, evaluate(value));
      case Statement.BreakIf test ->
          cause = evaluate(test.value()).abs() <= evaluate(test.floor()).abs() ? test.cause() : 0;
      case Statement.Finish(var norm) -> {
        residual = evaluate(norm).re();
        iteration++;
      }
      case Statement.Apply _ ->
          throw new IllegalArgumentException("users' code runs outside a call");
    }
  }

  private void orthogonalize(Call call, Values vector, int pass) {
    Values coefficients = coefficients(call, pass);
    List<HostVectors.Term> terms =
        new ArrayList<>(List.of(new HostVectors.Term(Num.real(1), vector)));
    Values first = at(call, basis);
    List<Values> columns =
        IntStream.rangeClosed(0, iteration).mapToObj(j -> first.from(j * stride)).toList();
    Num[] dots = vectors.dots(columns, vector);
    for (int j = 0; j <= iteration; j++) {
      coefficients.set(j, dots[j]);
      terms.add(new HostVectors.Term(coefficients.get(j).negated(), columns.get(j)));
    }
    vectors.combine(terms, vector);
  }

  private Values coefficients(Call call, int pass) {
    return at(call, hessenberg).from(pass * hessenberg.length() / 2 + columnStart(iteration));
  }

  private Values at(Call call, Statement.Vector vector) {
    return at(call, work).from(vector.index() * stride);
  }

  private Values at(Call call, DeviceBuffer<T> buffer) {
    return new Values(call.write(buffer).address(), precision);
  }

  private Num evaluate(Formula scalar) {
    return switch (scalar) {
      case Formula.Register(int index) -> registers[index];
      case Formula.Constant(int value) -> Num.real(value);
      case Formula.Epsilon() -> Num.real(precision.epsilon());
      case Formula.Threshold() -> Num.real(threshold);
      case Formula.Unary(var function, var argument) ->
          switch (function) {
            case NEGATED -> evaluate(argument).negated();
            case CONJUGATE -> evaluate(argument).conjugate();
            case REAL_ONLY -> Num.real(evaluate(argument).re());
            case ROOT -> Num.real(Math.sqrt(evaluate(argument).re()));
          };
      case Formula.Binary(var operator, var left, var right) ->
          switch (operator) {
            case PLUS -> evaluate(left).plus(evaluate(right));
            case TIMES -> evaluate(left).times(evaluate(right));
            case OVER -> evaluate(left).overOrZero(evaluate(right));
            case LENGTH -> Num.real(Math.hypot(evaluate(left).abs(), evaluate(right).abs()));
          };
    };
  }
}
