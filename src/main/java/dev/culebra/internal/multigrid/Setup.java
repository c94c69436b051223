package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.multigrid.Hierarchy.Choices;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** Finds out what the user did not say of a matrix, and builds its levels. */
final class Setup {
  /**
   * Smoothed noise with less energy is rough across some direction. Isotropic solids leave 0.16 or
   * more, and anisotropic planes 0.08 or less.
   */
  private static final double ANISOTROPIC_ENERGY = 0.11;

  /** Smoothing deals with a mode of more energy. */
  private static final double EASY_ENERGY = 0.1;

  /** A mode whose energy is more roundings than these below 0 shows an indefinite matrix. */
  private static final int NOISE = 100;

  private static final int MOST_BUILDS = 4;

  private Setup() {}

  /** {@code given} is the user's near-null space. The matrix has rows. */
  static Level build(Job job, Owner owner, Compressed a, Choices choices, @Nullable Strided given) {
    Smoother smoother = Smoother.of(job, owner, a);
    try (Job inner = job.nest()) {
      smoother.refresh(inner, null, null);
    }
    if (a.rows() <= CoarseInverse.LARGEST) {
      return new Level(job, owner, smoother, NearNullSpace.CONSTANT, Coarsening.usual(a));
    }
    int blockSize =
        choices.blockSize() != null ? choices.blockSize() : Nodes.findSize(job, smoother.a());
    boolean scalar = blockSize == 1 && (given == null || given.cols() == 1);
    Survey survey = Survey.of(job, smoother.a(), Values.NONE);
    Mode mode = null;
    if (given == null && survey.doubtsConstant()) {
      Mode guess = Mode.guess(job, smoother, scalar && survey.crossed() > 0);
      mode = isDefinite(job, guess) ? guess : null;
    }
    NearNullSpace space =
        given != null
            ? NearNullSpace.of(job, given, blockSize)
            : NearNullSpace.constants(
                job, a.rows(), blockSize, mode == null ? Values.NONE : mode.x());
    boolean anisotropic = scalar && isAnisotropic(job, smoother, survey, space.vectors());
    Coarsening coarsening =
        !scalar
            ? Coarsening.forBlocks(a)
            : anisotropic ? Coarsening.forAnisotropy(a) : Coarsening.usual(a);
    if (choices.strength() != null) {
      coarsening = coarsening.withStrength(choices.strength());
    }
    // Under anisotropy the lowest mode is rough across the direction, so the guess serves better.
    return mode != null && scalar && !anisotropic && mode.energy() < EASY_ENERGY
        ? bootstrap(job, owner, mode, coarsening, choices.degree())
        : new Level(job, owner, smoother, space, coarsening);
  }

  /** Where all links are negative their weights show the direction, and need no special care. */
  private static boolean isAnisotropic(Job job, Smoother level, Survey plain, Values units) {
    return (units.isPresent() ? Survey.of(job, level.a(), units) : plain).isMostlyCrossed()
        && Mode.ofNoise(job, level).energy() < ANISOTROPIC_ENERGY;
  }

  private static boolean isDefinite(Job job, Mode mode) {
    return mode.energy() > -NOISE * job.precision().epsilon();
  }

  /** The levels improve the mode that they were built for, and are built again while that pays. */
  private static Level bootstrap(
      Job job, Owner owner, Mode guess, Coarsening coarsening, int degree) {
    Mode mode = guess;
    for (int build = 1; ; build++) {
      try (Job trial = job.nest()) {
        Owner parts = trial.temporaryOwner("the levels of multigrid");
        Level level =
            new Level(trial, parts, mode.level(), new NearNullSpace(mode.x(), 1, 1), coarsening);
        Mode next =
            build == MOST_BUILDS
                ? mode
                : mode.improved(trial, (b, x) -> level.cycle(trial, degree, b, x));
        if (!(next.energy() < mode.energy() / 2 && isDefinite(trial, next))) {
          trial.keep(parts);
          owner.adopt(parts);
          return level;
        }
        trial.copy(next.x(), mode.x(), mode.level().a().all().rows());
        mode = new Mode(mode.level(), mode.x(), next.energy());
      }
    }
  }
}
