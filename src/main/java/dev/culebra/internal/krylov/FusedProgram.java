package dev.culebra.internal.krylov;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.krylov.Statement.Vector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A recurrence as C++ for {@code krylov.cuh}: a kernel {@code stageN} for each fused stage, and
 * where nothing is called between them, {@code iterate}, which runs many iterations.
 */
final class FusedProgram {
  private static final Map<Key, FusedProgram> KNOWN = new ConcurrentHashMap<>();

  /** Those that run once, then those of an iteration. */
  final List<Stage> stages = new ArrayList<>();

  final int firstRepeated;
  private final Recurrence recurrence;

  private record Key(Recurrence recurrence, boolean product, boolean diagonal) {}

  private FusedProgram(Key key) {
    recurrence = key.recurrence;
    stages.addAll(split(recurrence.start, key));
    firstRepeated = stages.size();
    stages.addAll(split(recurrence.iteration, key));
  }

  private static List<Stage> split(List<Statement> steps, Key key) {
    return Stage.split(
        steps,
        step ->
            switch (step) {
              case Statement.Multiply _ -> key.product;
              case Statement.MultiplyAdjoint _ -> false;
              case Statement.Precondition _ -> key.diagonal;
            });
  }

  /** The flags say whether a CSR product and a diagonal preconditioner are fused. */
  static FusedProgram of(Recurrence recurrence, boolean product, boolean diagonal) {
    return KNOWN.computeIfAbsent(new Key(recurrence, product, diagonal), FusedProgram::new);
  }

  boolean isWhollyFused() {
    return stages.stream().allMatch(stage -> stage.call == null);
  }

  KernelSource source(Precision precision) {
    return new Source(this, precision);
  }

  private record Source(FusedProgram program, Precision precision) implements KernelSource {
    @Override
    public String name() {
      return "krylov.cu";
    }

    @Override
    public String text() {
      // Vectors are stored in their own precision, and all arithmetic is in double.
      return KernelSource.define("STORED", precision.isSingle() ? "float" : "double")
          + KernelSource.define("REGISTERS", program.recurrence.registers)
          + KernelSource.define("NOT_FINITE", Recurrence.NOT_FINITE)
          + KernelSource.define("THREADS", FusedEngine.THREADS)
          + KernelSource.define("LOG_LENGTH", FusedEngine.LOG_LENGTH)
          + KernelSource.define("TILE_CAPACITY", RowTiles.capacity(precision))
          + KernelSource.common(precision.wide())
          + KernelSource.file("krylov.cuh")
          + program.kernels(precision);
    }
  }

  private String kernels(Precision precision) {
    StringBuilder text = new StringBuilder();
    StringJoiner repeated = new StringJoiner(", ");
    for (int i = 0; i < stages.size(); i++) {
      if (stages.get(i).call == null) {
        text.append(
            new StageText(stages.get(i))
                .render(i, i >= firstRepeated && repeated.length() == 0, precision));
        if (i >= firstRepeated) {
          repeated.add("Stage" + i);
        }
      }
    }
    if (isWhollyFused()) {
      text.append(
          "KERNEL __launch_bounds__(THREADS, %s) iterate(Problem p, int steps) { run_together<%s>(p, steps); }\n"
              .formatted(FusedEngine.RESIDENT_BLOCKS_PER_PROCESSOR, repeated));
    }
    return text.toString();
  }

  private static String formula(Formula scalar) {
    return switch (scalar) {
      case Formula.Register(int index) -> "state.s[" + index + "]";
      case Formula.Constant(int value) -> "make_scalar(" + value + ")";
      case Formula.Epsilon() -> "epsilon()";
      case Formula.Threshold() -> "make_scalar(state.threshold)";
      case Formula.Unary(var function, var argument) -> call(function, formula(argument));
      case Formula.Binary(var operator, var left, var right) ->
          call(operator, formula(left) + ", " + formula(right));
    };
  }

  private static String call(Enum<?> function, String arguments) {
    return function.name().toLowerCase(Locale.ROOT) + "(" + arguments + ")";
  }

  private static String statement(Statement.OnScalars step) {
    return switch (step) {
      case Statement.Assign(var target, var value) ->
          formula(target) + " = " + formula(value) + ";";
      case Statement.Subdiagonal(var value) -> "subdiagonal(p, state, " + formula(value) + ");";
      case Statement.BreakIf(var value, var floor, int cause) ->
          "if (break_if(p, state, %s, %s, %s)) return;"
              .formatted(formula(value), formula(floor), cause);
      case Statement.Finish(var residual) -> "finish(p, state, " + formula(residual) + ");";
    };
  }

  /** One stage. A row's loads all come before its stores, so that they are in flight together. */
  private static final class StageText {
    private final Stage stage;
    private final Set<Vector> loaded = new LinkedHashSet<>();
    private final Set<Vector> written = new LinkedHashSet<>();
    private final List<String> factors = new ArrayList<>();
    private final StringBuilder row = new StringBuilder();
    private final StringBuilder stores = new StringBuilder();
    private final StringBuilder conclusion = new StringBuilder();
    private int sums;

    StageText(Stage stage) {
      this.stage = stage;
      if (stage.subtraction instanceof Statement.Orthogonalize(Vector vector, int pass)) {
        write(vector, "without_basis(p, state, %s, i, %s)".formatted(pass, read(vector)));
      }
      stage.onRows.forEach(this::add);
      stage.onScalars.forEach(step -> conclusion.append(statement(step)).append('\n'));
    }

    private void add(Statement step) {
      switch (step) {
        case Statement.Multiply(_, Vector target) -> write(target, "product");
        case Statement.Precondition(Vector source, Vector target) ->
            write(target, "load(p.diagonal, i) * " + read(source));
        case Statement.Combine(Vector target, var terms) -> {
          StringJoiner sum = new StringJoiner(" + ").setEmptyValue("make_scalar(0)");
          terms.forEach(term -> sum.add(factor(term.factor()) + read(term.vector())));
          write(target, sum.toString());
        }
        case Statement.Append(Vector vector, int basis) ->
            stores.append(
                "store(basis(p, %s * p.columns_of_basis + state.iteration), i, %s);\n"
                    .formatted(basis, read(vector)));
        case Statement.Dot(var result, Vector conjugated, Vector other) -> {
          row.append(
              "sums[%s] = sums[%1$s] + conjugate(%s) * %s;\n"
                  .formatted(sums, read(conjugated), read(other)));
          conclusion.append(
              "if (!accept(p, state, %s = sums[%s])) return;\n".formatted(formula(result), sums++));
        }
        default -> throw new IllegalArgumentException(step + " is not on rows");
      }
    }

    private String factor(Formula factor) {
      if (factor.equals(Recurrence.ONE)) {
        return "";
      }
      factors.add("const scalar_t f%s = %s;\n".formatted(factors.size(), formula(factor)));
      return "f" + (factors.size() - 1) + " * ";
    }

    private String read(Vector vector) {
      if (!written.contains(vector)) {
        loaded.add(vector);
      }
      return "v" + vector.index();
    }

    private void write(Vector vector, String value) {
      String type = written.add(vector) && !loaded.contains(vector) ? "scalar_t " : "";
      row.append("%sv%s = as_stored(%s);\n".formatted(type, vector.index(), value));
    }

    String render(int index, boolean opens, Precision precision) {
      StringBuilder body = new StringBuilder();
      loaded.forEach(
          v -> body.append("scalar_t v%s = load(work(p, %1$s), i);\n".formatted(v.index())));
      body.append(row).append(stores);
      written.forEach(v -> body.append("store(work(p, %s), i, v%1$s);\n".formatted(v.index())));
      Statement.Multiply product = stage.product();
      Statement.Orthogonalize projection = stage.projection;
      String walk = product != null ? "BY_TILES" : stage.backwards ? "BACKWARDS" : "FORWARDS";
      String loop =
          product == null
              ? "each_row<WALK>(p, [&](index_t i)"
              : "each_product(p, work(p, %s), [&](index_t i, scalar_t product)"
                  .formatted(product.source().index());
      return "struct Stage"
          + index
          + " {\n"
          + constant("bool OPENS", opens)
          + constant("bool CONCLUDES", projection != null || !conclusion.isEmpty())
          + constant("Walk WALK", walk)
          + constant("int SUMS", sums)
          + constant("int FIRST_SLOT", sums == 0 ? 0 : stage.dots().getFirst().result().index())
          + constant("int PROJECTED", projection == null ? -1 : projection.vector().index())
          + constant("int PASS", projection == null ? 0 : projection.pass())
          + "HELPER void sweep(const Problem& p, const State& state, scalar_t* sums) {\n%s%s {\n%s});\n}\n"
              .formatted(String.join("", factors), loop, body)
          + "HELPER void conclude(const Problem& p, State& state, const scalar_t* sums) {\n%s}\n};\n"
              .formatted(conclusion)
          + "KERNEL __launch_bounds__(THREADS, %s) stage%s(Problem p) { run_alone<Stage%2$s>(p); }\n"
              .formatted(stage.blocksPerProcessor(precision), index);
    }

    private static String constant(String declaration, Object value) {
      return "static constexpr " + declaration + " = " + value + ";\n";
    }
  }
}
