package dev.culebra.internal.formula.simplify;

import dev.culebra.DeviceArray;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a formula's nodes, operands first, and gives equal parts one number. A formula that is
 * rebuilt in a loop pays for this at each call, so its tables are plain arrays.
 *
 * <p>Two constants or views that are equal only by chance must not make another kernel. So each
 * constant keeps its own number, though operations on equal ones are merged; and views are merged
 * only if they are one object, or both start their allocation.
 */
final class ValueNumbering {
  static final int MOST_OPERATIONS = 100_000;

  /** The first node of each number, and where its operands' numbers begin in {@link #operands}. */
  private Node[] nodes = new Node[128];

  private int[] starts = new int[128];
  private int[] operands = new int[256];
  private int count;
  private int operandCount;

  private final Table byIdentity = new Table();
  private final Table byValue = new Table();
  private int operations;

  private Node[] path = new Node[32];
  private int[] progress = new int[32];
  private int depth;
  private int[] results = new int[32];
  private int resultCount;

  /** Open addressing, from a hash to the nodes that have it, with their numbers. */
  private static final class Table {
    @Nullable Node[] keys = new Node[256];
    int[] hashes = new int[256];
    int[] numbers = new int[256];
    int size;

    int first(int hash) {
      return (hash ^ hash >>> 16) & (keys.length - 1);
    }

    int next(int slot) {
      return (slot + 1) & (keys.length - 1);
    }

    void put(int hash, Node key, int number) {
      if (++size * 4 > keys.length * 3) {
        grow();
      }
      int slot = first(hash);
      while (keys[slot] != null) {
        slot = next(slot);
      }
      keys[slot] = key;
      hashes[slot] = hash;
      numbers[slot] = number;
    }

    private void grow() {
      @Nullable Node[] oldKeys = keys;
      int[] oldHashes = hashes;
      int[] oldNumbers = numbers;
      keys = new Node[4 * oldKeys.length];
      hashes = new int[keys.length];
      numbers = new int[keys.length];
      size = 1;
      for (int slot = 0; slot < oldKeys.length; slot++) {
        Node key = oldKeys[slot];
        if (key != null) {
          put(oldHashes[slot], key, oldNumbers[slot]);
        }
      }
    }
  }

  int count() {
    return count;
  }

  Node node(int number) {
    return nodes[number];
  }

  int operand(int number, int position) {
    return operands[starts[number] + position];
  }

  /** {@return the number of a root} */
  int add(Node root) {
    visit(root);
    while (depth > 0) {
      Node node = path[depth - 1];
      if (progress[depth - 1] < node.arity()) {
        visit(node.operand(progress[depth - 1]++));
      } else {
        depth--;
        resultCount -= node.arity();
        int number = numberOf(node);
        byIdentity.put(node.hashCode(), node, number);
        pushResult(number);
      }
    }
    return results[--resultCount];
  }

  private void visit(Node node) {
    for (int slot = byIdentity.first(node.hashCode());
        byIdentity.keys[slot] != null;
        slot = byIdentity.next(slot)) {
      if (node.equals(byIdentity.keys[slot])) {
        pushResult(byIdentity.numbers[slot]);
        return;
      }
    }
    if (node.arity() > 0 && ++operations > MOST_OPERATIONS) {
      throw new IllegalArgumentException(
          "a formula may have at most " + MOST_OPERATIONS + " operations; evaluate it in parts");
    }
    if (depth == path.length) {
      path = Arrays.copyOf(path, 2 * depth);
      progress = Arrays.copyOf(progress, 2 * depth);
    }
    path[depth] = node;
    progress[depth++] = 0;
  }

  private void pushResult(int number) {
    if (resultCount == results.length) {
      results = Arrays.copyOf(results, 2 * resultCount);
    }
    results[resultCount++] = number;
  }

  /** Its operands' numbers lie just above the results. */
  private int numberOf(Node node) {
    if (node.operation() instanceof Operation.Constant) {
      return append(node);
    }
    int hash = node.operation().hashCode();
    for (int i = 0; i < node.arity(); i++) {
      int operand = results[resultCount + i];
      hash =
          (hash
                  + (nodes[operand].operation() instanceof Operation.Constant constant
                      ? Long.hashCode(constant.bits())
                      : operand))
              * 0x9e3779b9;
    }
    hash +=
        node.isElementwise()
            ? 0
            : Arrays.hashCode(node.shape()) + System.identityHashCode(originOf(node));
    for (int slot = byValue.first(hash); byValue.keys[slot] != null; slot = byValue.next(slot)) {
      if (byValue.hashes[slot] == hash && isSame(node, byValue.numbers[slot])) {
        return byValue.numbers[slot];
      }
    }
    byValue.put(hash, node, count);
    return append(node);
  }

  private boolean isSame(Node node, int number) {
    Node other = nodes[number];
    boolean same =
        isAlike(node, other)
            && node.arity() == other.arity()
            && Arrays.equals(node.shape(), other.shape());
    for (int i = 0; same && i < node.arity(); i++) {
      Node mine = nodes[results[resultCount + i]];
      Node theirs = nodes[operand(number, i)];
      same =
          mine.equals(theirs)
              || (mine.operation() instanceof Operation.Constant && isAlike(mine, theirs));
    }
    return same && originOf(node) == originOf(other);
  }

  private static boolean isAlike(Node a, Node b) {
    return a.kind() == b.kind() && a.operation().equals(b.operation());
  }

  /** {@return what two equal views must share to be merged} */
  private static @Nullable Object originOf(Node node) {
    DeviceArray<?> memory =
        node.operation() instanceof Operation.View view ? view.region().memory() : null;
    return memory != null && Views.lowest(memory) == Views.allocation(memory).address()
        ? Views.allocation(memory)
        : memory;
  }

  private int append(Node node) {
    if (count == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count);
    }
    if (operandCount + node.arity() > operands.length) {
      operands = Arrays.copyOf(operands, 2 * operands.length + node.arity());
    }
    starts[count] = operandCount;
    for (int i = 0; i < node.arity(); i++) {
      operands[operandCount++] = results[resultCount + i];
    }
    nodes[count] = node;
    return count++;
  }
}
