package dev.culebra.internal.sparse;

/**
 * One parallel loop of a sparse algorithm. It is a record of addresses and numbers, whose body here
 * is the host's. A GPU runs the struct of the same name and fields in {@code sparse_steps.cu}.
 */
public interface Step {
  /** Does item {@code i}. Items run in any order, on any thread. */
  void at(long i);
}
