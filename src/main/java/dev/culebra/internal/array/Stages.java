package dev.culebra.internal.array;

import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** The parts of one call's formulas that are computed ahead of the rest, each of them once. */
final class Stages {
  private final Planner planner;

  /** For each node, the first one seen that computes the same. */
  private final Map<Node, Node> firsts = new HashMap<>();

  private final Map<List<?>, Node> bySignature = new HashMap<>();
  private final Map<Node, Node> replacements = new HashMap<>();

  Stages(Planner planner) {
    this.planner = planner;
  }

  static boolean overSameRows(Node fold, Node other) {
    return fold.payload() == other.payload()
        && Shapes.same(fold.operand(0).shape(), other.operand(0).shape());
  }

  /** {@return what stands for a node by now} */
  Node resolve(Node node) {
    if (!node.isStaged()) {
      return node;
    }
    Node replacement = replacements.get(first(node));
    return replacement == null ? first(node) : resolve(replacement);
  }

  private Node first(Node node) {
    Node first = firsts.get(node);
    if (first == null) {
      List<Node> operands = new ArrayList<>();
      for (Node operand : node.operands()) {
        operands.add(first(operand));
      }
      first = bySignature.computeIfAbsent(node.signature(operands), _ -> node);
      firsts.put(node, first);
    }
    return first;
  }

  /** {@return the folds that are left, inner ones first} What no pass can hold is run now. */
  List<Node> pendingFolds(List<Node> values) {
    return new Survey(values).folds;
  }

  /** Computes some of what is pending. */
  void finishSome(List<Node> values, List<Planner.Output> outputs) {
    Survey survey = new Survey(values);
    outputs.forEach(output -> survey.noteUse(resolve(output.value()), output.target().shape()));
    if (!survey.repeated.isEmpty()) {
      // Whole, so that what follows a fold is not computed again for each element that uses it.
      Node first = survey.besideFirst(survey.repeated, _ -> true).getFirst();
      store(survey.besideFirst(survey.repeated, node -> Shapes.same(node.shape(), first.shape())));
      return;
    }
    if (survey.folds.isEmpty()) {
      return;
    }
    Node first = survey.folds.getFirst();
    List<Node> ready = survey.besideFirst(survey.folds, fold -> overSameRows(first, fold));
    PassBuilder pass = planner.newPass(first.operand(0).shape(), (int) first.payload());
    ready.forEach(pass::lower);
    int parts = planner.passes.foldParts(pass.space());
    ready.forEach(fold -> leavePartials(pass, fold, parts));
    planner.run(pass.build(parts));
  }

  private void store(List<Node> nodes) {
    List<Planner.Output> outputs =
        nodes.stream()
            .map(node -> new Planner.Output(node, planner.scratch(node.kind(), node.shape())))
            .toList();
    planner.evaluate(outputs);
    outputs.forEach(output -> replacements.put(output.value(), Formulas.view(output.target())));
  }

  /** Makes a fold one over its parts, if it has several. They lie along its first folded axis. */
  private void leavePartials(PassBuilder pass, Node fold, int parts) {
    int axes = Integer.highestOneBit((int) fold.payload());
    int axis = fold.shape().length - 1 - Integer.numberOfTrailingZeros(axes);
    Region partials = planner.scratch(fold.kind(), Shapes.with(fold.shape(), axis, parts));
    pass.store(fold, partials.slice(axis, 0, 1, 1), partials.steps()[axis]);
    Reducer reducer = (Reducer) Objects.requireNonNull(fold.subject());
    replacements.put(fold, Formulas.fold(Formulas.view(partials), axes, reducer));
  }

  /** One walk over formulas. */
  private final class Survey {
    final List<Node> folds = new ArrayList<>();

    /** Nodes with a pending fold, whose user broadcasts them. */
    final List<Node> repeated = new ArrayList<>();

    private final Map<Node, Boolean> pending = new HashMap<>();

    Survey(List<Node> values) {
      values.forEach(this::isPending);
    }

    private boolean isPending(Node given) {
      Node node = resolve(given);
      if (!node.isStaged()) {
        return false;
      }
      Boolean known = pending.get(node);
      if (known == null) {
        known = visit(node);
        pending.put(node, known);
      }
      return known;
    }

    private boolean visit(Node node) {
      if (node.subject() instanceof Formulas.Stage stage) {
        replacements.put(node, Formulas.view(stage.run(planner, node.operand(0))));
        return false;
      }
      boolean any = node.op() == Op.FOLD;
      for (Node operand : node.operands()) {
        if (node.op() == Op.TAKE || node.op() == Op.RESHAPE) {
          // Their operands' axes are not the pass's.
          if (!pendingFolds(List.of(operand)).isEmpty()) {
            store(List.of(resolve(operand)));
          }
        } else if (isPending(operand)) {
          any = true;
          noteUse(resolve(operand), node.shape());
        }
      }
      if (node.op() == Op.FOLD) {
        folds.add(node);
      }
      return any;
    }

    void noteUse(Node node, long[] usersShape) {
      if (Shapes.count(node.shape()) < Shapes.count(usersShape)
          && isPending(node)
          && !repeated.contains(node)) {
        repeated.add(node);
      }
    }

    /** {@return the first node, and those like it that need none of the others} */
    List<Node> besideFirst(List<Node> nodes, Predicate<Node> isLike) {
      return nodes.stream()
          .filter(node -> isLike.test(node) && !needsAny(node, nodes, new HashSet<>()))
          .toList();
    }

    private boolean needsAny(Node node, List<Node> others, Set<Node> seen) {
      return node.isStaged()
          && seen.add(node)
          && node.operands().stream()
              .map(Stages.this::resolve)
              .anyMatch(operand -> others.contains(operand) || needsAny(operand, others, seen));
    }
  }
}
