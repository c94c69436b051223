package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.step.Job;

/** Routines that take each small matrix of a stack in one pass. A GPU needs no library for them. */
public interface StackBackend {
  /** {@return the order up to which {@link #eliminate} may beat a library's loop} */
  int largestOrder();

  /** It only queues work. */
  void eliminate(Job job, Systems systems);

  void svd(Job job, Decompositions batch);
}
