package dev.culebra.internal.step;

import dev.culebra.internal.element.Cpp;

/**
 * One parallel loop, for the host and GPUs alike. It is a record of addresses and numbers. The
 * method here is the host's body, and its {@link Cpp} annotation the GPU's; a test compares them.
 */
public interface Step {
  /** Does item {@code i}. Items run in any order, on any thread. */
  void at(long i);
}
