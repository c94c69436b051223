package dev.culebra.internal.formula.gpu;

import static java.util.stream.Collectors.joining;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Value;
import dev.culebra.internal.formula.scalar.CppText;
import dev.culebra.internal.formula.schedule.Index;
import dev.culebra.internal.formula.schedule.Term;
import dev.culebra.internal.formula.simplify.Graph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Writes single values, addresses and accumulators as C++, and collects the functions that they
 * call.
 */
final class Expressions {
  /**
   * In a kernel that costs more, a costly operation is called: copies of it would compile slowly.
   */
  private static final int MOST_INLINED_COST = 4096;

  private static final int COSTLY = 20;

  private final Arguments arguments;
  private final Packing packing;
  private final long cost;
  private final Map<Object, String> names = new HashMap<>();
  private final StringBuilder functions = new StringBuilder();

  Expressions(Arguments arguments, Packing packing, long cost) {
    this.arguments = arguments;
    this.packing = packing;
    this.cost = cost;
  }

  String functions() {
    return functions.toString();
  }

  boolean inlinesAll(Items items) {
    return cost * items.count <= MOST_INLINED_COST;
  }

  boolean isCostlyInline(Value value, Items items) {
    return value.action instanceof Value.Compute(Op op)
        && op.cost >= Op.DIVIDE.cost
        && inlinesAll(items);
  }

  /** {@return whether a value is written out at each use, and has no array} */
  static boolean isConstant(Value value) {
    return value.action instanceof Value.Bound
        || value.action instanceof Value.Compute(Operation.Literal _);
  }

  /** {@return item {@code j} of a value that is constant, or has been computed} */
  String use(Value value, Items items) {
    return switch (value.action) {
      case Value.Bound bound ->
          CppText.fromBits(value.kind, arguments.bound(bound.binding(), bound.offset()));
      case Value.Compute(Operation.Literal literal) -> CppText.literal(value.kind, literal.bits());
      default -> items.item(value);
    };
  }

  /** {@return the statement that sets item {@code j} of a value's array} */
  String definition(Value value, String name, Items items) {
    if (value.action instanceof Value.Load(Access access)
        && isPacked(access, value.operands, items)) {
      return "if (j % PACK == 0) load_items("
          + name
          + " + j, "
          + address(access, value.operands, items)
          + ");";
    }
    String own = compute(value, items);
    if (value.action instanceof Value.Position(Index index)
        && packing.counts(index, 1, packing.size())
        && fixedPart(index) % packing.size() == 0) {
      // Where the compiler can see the low bits, it computes once what neighbours share.
      return "%s[j] = j %% PACK ? %1$s[j - j %% PACK] | j %% PACK : %s & -PACK;"
          .formatted(name, own);
    }
    int period = items.period(value);
    return name
        + "[j] = "
        + (period > 1 ? "j %% %s ? %s[j - 1] : ".formatted(period, name) : "")
        + own
        + ";";
  }

  private String compute(Value value, Items items) {
    return switch (value.action) {
      case Value.Compute(Operation operation) ->
          function(operation, value, items)
              + value.operands.stream().map(operand -> use(operand, items)).collect(joining(", "))
              + ")";
      case Value.Position(Index index) ->
          "("
              + (index.constant() == 0 ? "0LL" : "i64(" + arguments.number(index.constant()) + ")")
              + offset(index, 1, items)
              + ")";
      case Value.Load(Access access) ->
          "*(const "
              + CppText.type(value.kind)
              + "*)("
              + address(access, value.operands, items)
              + ")";
      case Value.Fold fold -> {
        StringJoiner terms = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < value.operands.size(); i += fold.arity()) {
          terms.add(term(value.operands.subList(i, i + fold.arity()), items));
        }
        yield fold.reducer() instanceof Reducer.Sum && value.kind == ElementKind.F32
            ? "sum_all(" + terms + ")"
            : "fold_all(%s, %s, %s)"
                .formatted(
                    accumulator(value),
                    fold.reducer() instanceof Reducer.Custom ? items.live + "[j]" : "true",
                    terms);
      }
      case Value.State state -> "state%d[j %% %d]".formatted(state.number(), items.outerCount());
      case Value.Bound _ -> use(value, items);
      case Value.Scan _ -> throw new AssertionError("a scan takes all items together");
    };
  }

  /** {@return the start of a call, up to its first operand} */
  private String function(Operation operation, Value value, Items items) {
    List<ElementKind> kinds = value.operands.stream().map(operand -> operand.kind).toList();
    if (operation instanceof Operation.Source source) {
      return declared(
              List.of(source, kinds, value.kind),
              name -> CppText.usersFunction(name, source, kinds, value.kind))
          + "(";
    }
    Op op = (Op) operation;
    if (op == Op.REPORT) {
      return "errors.note(" + items.live + "[j], ";
    }
    boolean isCalled = op.cost >= COSTLY && !inlinesAll(items);
    return (isCalled
            ? declared(List.of(op, kinds), name -> CppText.outlined(name, op, kinds, value.kind))
            : CppText.function(op, value.kind))
        + "(";
  }

  private String declared(Object key, UnaryOperator<String> declaration) {
    return names.computeIfAbsent(
        key,
        _ -> {
          String name = "function" + names.size();
          functions.append(declaration.apply(name));
          return name;
        });
  }

  /** {@return one element that a fold adds, which may be a pair} */
  String term(List<Value> parts, Items items) {
    String joined = parts.stream().map(part -> use(part, items)).collect(joining(", "));
    return parts.size() == 1 ? joined : "{" + joined + "}";
  }

  /** {@return a fold's empty accumulator, of {@code folds.cuh}} */
  String accumulator(Value fold) {
    ElementKind kind = fold.operands.getFirst().kind;
    String type = CppText.type(kind);
    return switch (fold.reducer()) {
      case Reducer.Builtin(Op op) ->
          "Builtin<%s, %s, 0x%xULL>{}".formatted(type, op.cppName(), op.identity(kind));
      case Reducer.Sum _ when fold.action instanceof Value.Scan -> "RunningSum{}";
      case Reducer.Sum sum -> "Sum<%s, %s>{}".formatted(type, sum.ofSquares());
      case Reducer.FirstLeast _ -> "FirstLeast<" + type + ">{}";
      case Reducer.Custom(Program operator) -> {
        String constants =
            IntStream.range(0, operator.constants().size())
                .mapToObj(
                    i ->
                        i == operator.recordAt()
                            ? arguments.bound(Graph.ERROR_RECORD, 0)
                            : arguments.number(operator.constants().get(i)))
                .collect(joining(", "));
        yield "Custom<%s>{{}, {{{%s}}}}"
            .formatted(
                declared(operator.code(), name -> CppText.lambda(name, operator.code())),
                constants);
      }
    };
  }

  boolean isPacked(Access access, List<Value> further, Items items) {
    return packing.fits(access) && further.stream().allMatch(offset -> items.period(offset) > 1);
  }

  /** {@return where item {@code j} is, with any further bytes that a lookup gives} */
  String address(Access access, List<Value> further, Items items) {
    return arguments.address(access.binding(), access.offset().constant())
        + offset(access.offset(), access.kind().byteSize(), items)
        + further.stream().map(bytes -> " + " + use(bytes, items)).collect(joining());
  }

  private static long fixedPart(Index index) {
    return index.constant() + index.factor(Term.UNROLLED);
  }

  /**
   * {@return the terms of an index but its constant} A step of one {@code unit} is part of the
   * text, and the sum is made in 32 bits wherever those hold it.
   */
  private String offset(Index index, int unit, Items items) {
    List<Axis> moving =
        items.axes().stream().filter(axis -> index.factor(axis.variable()) != 0).toList();
    double reach =
        moving.stream()
            .mapToDouble(
                axis ->
                    Math.abs((double) index.factor(axis.variable())) / unit * (double) axis.size())
            .sum();
    String type = reach <= Integer.MAX_VALUE ? "i32(" : "i64(";
    StringJoiner sum = new StringJoiner(" + ", " + i64(", ") * " + unit).setEmptyValue("");
    for (Axis axis : moving) {
      long step = index.factor(axis.variable()) / unit;
      sum.add(
          type
              + items.item(axis)
              + (step == 1 ? ")" : ") * " + type + arguments.bound(Graph.ZERO, step) + ")"));
    }
    return index.factor(Term.UNROLLED) == 0
        ? sum.toString()
        : sum + " + " + index.factor(Term.UNROLLED) + "LL";
  }
}
