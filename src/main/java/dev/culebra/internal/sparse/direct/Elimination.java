package dev.culebra.internal.sparse.direct;

import dev.culebra.sparse.ZeroPivotException;
import java.util.ArrayList;
import java.util.List;

/** One pass up a tree of supernodes, in which each front gathers what its children left. */
final class Elimination {
  /** Fronts are joined into pieces of about so many entries, and a larger one stays alone. */
  private static final int JOINED_ENTRIES = 1 << 12;

  private final Rows a;
  private final Supernodes plan;
  private final boolean isCholesky;
  private final int[] rowAt;
  private final int[] columnAt;
  private final List<Front> waiting = new ArrayList<>();

  private Elimination(Rows a, Supernodes plan, boolean isCholesky) {
    this.a = a;
    this.plan = plan;
    this.isCholesky = isCholesky;
    rowAt = new int[a.order()];
    columnAt = new int[a.order()];
  }

  static Piece[] run(Rows a, Supernodes plan, boolean isCholesky, Budget budget) {
    Elimination pass = new Elimination(a, plan, isCholesky);
    List<Piece> pieces = new ArrayList<>();
    List<Piece> run = new ArrayList<>();
    long inRun = 0;
    Terms terms = new Terms();
    long entries = 0;
    for (int node = 0; node < plan.count(); node++) {
      Front front = pass.assemble(node, budget);
      // Pivots that are put off make more fill than was planned.
      budget.requireTriangle(entries + Piece.entries(front.summed, front.size));
      Piece piece = front.eliminate(terms);
      long own = Piece.entries(front.pivots, front.size);
      entries += own;
      inRun += own + front.size;
      if (inRun > JOINED_ENTRIES && !run.isEmpty()) {
        pieces.add(Piece.join(run));
        run.clear();
        inRun = own + front.size;
      }
      run.add(piece);
      boolean isRoot = plan.borders[node].length == 0;
      if (front.pivots < front.summed && (isRoot || isCholesky)) {
        int row = plan.rows[front.rows[front.pivots]];
        throw isCholesky ? CholeskyFront.notDefinite(row) : singular(row);
      } else if (!isRoot) {
        pass.waiting.add(front);
      }
    }
    if (!run.isEmpty()) {
      pieces.add(Piece.join(run));
    }
    return pieces.toArray(Piece[]::new);
  }

  static ZeroPivotException singular(int row) {
    return new ZeroPivotException(
        row,
        ZeroPivotException.Kind.NUMERICAL,
        "a sparse factorisation: the matrix is singular to working precision");
  }

  private Front assemble(int node, Budget budget) {
    int firstChild = waiting.size() - plan.childCounts[node];
    Front front = open(node, firstChild, budget);
    for (int i = 0; i < front.size; i++) {
      rowAt[front.rows[i]] = i;
      columnAt[front.columns[i]] = i;
    }
    for (int i = plan.firstEntries[node]; i < plan.firstEntries[node + 1]; i++) {
      int entry = plan.entries[i];
      front.add(rowAt[plan.entryRows[i]], columnAt[plan.entryColumns[i]], a.re(entry), a.im(entry));
    }
    while (waiting.size() > firstChild) {
      front.add(waiting.removeLast(), rowAt, columnAt);
    }
    return front;
  }

  /** {@return an empty front: of a supernode's steps, those that were put off, and its border} */
  private Front open(int node, int firstChild, Budget budget) {
    int own = plan.firsts[node + 1] - plan.firsts[node];
    int summed = own;
    for (int i = firstChild; i < waiting.size(); i++) {
      summed += waiting.get(i).summed - waiting.get(i).pivots;
    }
    int[] border = plan.borders[node];
    budget.requireFront(summed + border.length);
    int[] rows = new int[summed + border.length];
    for (int i = 0; i < own; i++) {
      rows[i] = plan.firsts[node] + i;
    }
    System.arraycopy(border, 0, rows, summed, border.length);
    if (isCholesky) {
      return new CholeskyFront(rows, summed, a.parts() == 2);
    }
    int[] columns = rows.clone();
    for (int i = firstChild, at = own; at < summed; i++) {
      Front child = waiting.get(i);
      System.arraycopy(child.rows, child.pivots, rows, at, child.summed - child.pivots);
      System.arraycopy(child.columns, child.pivots, columns, at, child.summed - child.pivots);
      at += child.summed - child.pivots;
    }
    return new LuFront(rows, columns, summed, a.parts() == 2);
  }
}
