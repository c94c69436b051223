package dev.culebra.sparse;

/** Whether a GPU orders a factorisation's rows by their dependencies. The factors are the same. */
public enum LevelPolicy {
  /**
   * The default: no levels at first, since finding them takes longer than one factorisation gains.
   * The first refactoring finds them, for all that follow.
   */
  WHEN_REFACTORED,
  /** A long analysis, after which each factorisation is quick. */
  USE_LEVELS,
  /** A short analysis, after which each factorisation is slower. */
  NO_LEVELS
}
