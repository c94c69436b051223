package dev.culebra.sparse;

/** Whether a GPU orders a factorisation's rows by their dependencies. The factors are the same. */
public enum LevelPolicy {
  /** A longer analysis, for a factorisation that is usually faster. This is the default. */
  USE_LEVELS,
  /** A short analysis. */
  NO_LEVELS
}
