package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates formulas for one call. Folds over the same rows share a pass with what uses them, if
 * there are rows enough to keep the device busy. Any other is finished first, into scratch memory.
 */
public final class Planner {
  static final Family<Passes> PASSES = Family.of(HostPasses::new, GpuPasses::new, PassSamples::all);
  public static final Family<?> FAMILY = PASSES;

  /** No device's memory is up here. */
  private static final long IMAGINARY = 1L << 60;

  final Passes passes;
  private final Call call;
  private final @Nullable List<String> account;
  private final Stages stages = new Stages(this);
  private final List<Consumer<Call>> done = new ArrayList<>();
  private boolean usesScratch;
  private long imagined = IMAGINARY;

  /** A formula, and where its values go. */
  public record Output(Node value, Region target) {
    /** {@return an output to which the value broadcasts, or with its shape but for lengths of 1} */
    public static Output fitted(Node value, Region target) {
      if (target.repeats()) {
        throw new IllegalArgumentException("an output cannot be a broadcast view: " + target);
      }
      if (value.kind() != target.kind()) {
        throw new IllegalArgumentException(target + " must hold " + value.kind());
      }
      if (Shapes.expands(value.shape(), target.shape())) {
        return new Output(value, target);
      }
      if (!Arrays.equals(Shapes.squeezed(value.shape()), Shapes.squeezed(target.shape()))) {
        throw new IllegalArgumentException(
            "the result has the shape %s, but its output is %s"
                .formatted(Arrays.toString(value.shape()), target));
      }
      return new Output(value, Objects.requireNonNull(target.reshaped(value.shape())));
    }
  }

  public Planner(Call call) {
    this(call, null);
  }

  /**
   * With an {@code account}, it runs nothing, and adds a line there for each thing that it would.
   */
  public Planner(Call call, @Nullable List<String> account) {
    this.call = call;
    this.account = account;
    this.passes = PASSES.on(call);
  }

  /** Passes what is read and written through the gate, which must precede all work. */
  public Leaves admit(List<Node> values, List<Region> targets) {
    Leaves leaves = new Leaves(values, targets);
    leaves.admit(call);
    return leaves;
  }

  /** Sets the outputs as if all values were computed before any is stored. */
  public Leaves assign(List<Output> all) {
    Leaves leaves =
        admit(all.stream().map(Output::value).toList(), all.stream().map(Output::target).toList());
    List<Output> outputs = all.stream().filter(output -> output.target.count() > 0).toList();
    List<Output> direct = new ArrayList<>();
    List<Output> copies = new ArrayList<>();
    for (Output output : outputs) {
      Region target = output.target;
      boolean onePass = true;
      boolean apart = true;
      for (Output other : outputs) {
        onePass &= Shapes.same(other.target.shape(), target.shape());
        apart &= other == output || !other.target.mayOverlap(target);
      }
      if (apart && leaves.allow(target, onePass)) {
        direct.add(output);
      } else {
        Region temporary = scratch(target.kind(), target.shape());
        direct.add(new Output(output.value, temporary));
        copies.add(new Output(Formulas.view(temporary), target));
      }
    }
    evaluate(direct);
    copies.forEach(copy -> evaluate(List.of(copy)));
    return leaves;
  }

  /** {@return what has been run, unless it used memory that ends with the call} */
  Evaluation.@Nullable Plan repeatable(Leaves leaves) {
    return usesScratch ? null : new Evaluation.Plan(passes, leaves, done);
  }

  public void assign(Node value, Region target) {
    assign(List.of(Output.fitted(value, target)));
  }

  /** Copies elements of any type. */
  public void copy(Region source, Region target) {
    assignWords(target, (kind, word) -> Formulas.view(source.part(kind, word)));
  }

  public void fill(Region target, Bits value) {
    assignWords(
        target, (kind, word) -> Node.constant(kind, word == 0 ? value.low() : value.high()));
  }

  private void assignWords(Region target, BiFunction<ElementKind, Integer, Node> words) {
    int count = Math.ceilDiv(target.kind().byteSize(), Long.BYTES);
    ElementKind kind = count > 1 ? ElementKind.U64 : Elements.unsigned(target.kind());
    assign(
        IntStream.range(0, count)
            .mapToObj(word -> Output.fitted(words.apply(kind, word), target.part(kind, word)))
            .toList());
  }

  /** {@return packed memory that lasts until the call ends} */
  public Region scratch(ElementKind kind, long... shape) {
    long bytes = Math.max(1, Shapes.count(shape)) * kind.byteSize();
    usesScratch = true;
    if (account == null) {
      return Region.packed(kind, call.scratch(bytes).address(), shape);
    }
    Region region = Region.packed(kind, imagined, shape);
    imagined += bytes;
    account.add("temporary " + region + ", " + bytes + " bytes");
    return region;
  }

  /**
   * {@return packed scratch memory that holds a formula's values} Its leaves have been admitted.
   */
  public Region store(Node value) {
    Region region = scratch(value.kind(), value.shape());
    if (region.count() > 0) {
      evaluate(List.of(new Output(value, region)));
    }
    return region;
  }

  /** Runs work that is no pass. */
  public void run(String description, Consumer<Call> work) {
    if (account == null) {
      work.accept(call);
    } else {
      account.add(description);
    }
  }

  void run(Pass pass) {
    if (account == null) {
      done.add(passes.prepare(pass));
      done.getLast().accept(call);
      return;
    }
    Space space = pass.space();
    account.add(
        "pass over %d x %d elements: %d read, %d reduced, %d written"
            .formatted(
                space.rows(),
                space.length(),
                space.slots().stream().filter(slot -> slot.weight() == 1).count(),
                pass.folds().size(),
                pass.sinks().size()));
  }

  PassBuilder newPass(long[] shape, int foldedAxes) {
    return new PassBuilder(stages::resolve, shape, foldedAxes);
  }

  /** Finishes every fold in some formulas, so that a pass can take them element by element. */
  void finishFolds(List<Node> values) {
    while (!stages.pendingFolds(values).isEmpty()) {
      stages.finishSome(values, List.of());
    }
  }

  /** The outputs are not empty, and may be written as they are computed. */
  void evaluate(List<Output> outputs) {
    List<Node> values = outputs.stream().map(Output::value).toList();
    for (List<Node> folds = stages.pendingFolds(values);
        !folds.isEmpty();
        folds = stages.pendingFolds(values)) {
      if (tryFused(outputs, folds)) {
        return;
      }
      stages.finishSome(values, outputs);
    }
    for (List<Output> left = outputs; !left.isEmpty(); ) {
      long[] shape = left.getFirst().target.shape();
      PassBuilder pass = newPass(shape, Formulas.ALL_AXES);
      List<Output> others = new ArrayList<>();
      for (Output output : left) {
        if (Shapes.same(output.target.shape(), shape)) {
          pass.store(output.value, output.target, 0);
        } else {
          others.add(output);
        }
      }
      run(pass.build(1));
      left = others;
    }
  }

  private boolean tryFused(List<Output> outputs, List<Node> folds) {
    Node fold = folds.getFirst();
    long[] elements = fold.operand(0).shape();
    if (!folds.stream().allMatch(other -> Stages.overSameRows(fold, other))
        || !outputs.stream()
            .map(output -> output.target.shape())
            .allMatch(shape -> Shapes.same(shape, elements) || Shapes.same(shape, fold.shape()))) {
      return false;
    }
    PassBuilder pass = newPass(elements, (int) fold.payload());
    outputs.forEach(output -> pass.store(output.value, output.target, 0));
    if (passes.foldParts(pass.space()) > 1) {
      return false;
    }
    run(pass.build(1));
    return true;
  }
}
