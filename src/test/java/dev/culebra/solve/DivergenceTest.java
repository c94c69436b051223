package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.internal.krylov.Method;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivergenceTest {
  /**
   * A condition number of 10^13 allows a rise of 3e6. On a singular Laplacian, rounding decides
   * whether the peak is nearer 5e7 or 8e7.
   */
  @ParameterizedTest
  @CsvSource({"3e6, false", "5e7, true", "8e7, true"})
  void cgTellsASingularMatrixFromAHardOne(double rise, boolean diverges) {
    var divergence = new Divergence(Method.CG, Math.ulp(1.0), 1);
    divergence.note(1e-6);
    for (int step = 0; step < 20; step++) {
      divergence.note(1e-6 * rise);
    }
    assertThat(divergence.hasBegun()).isEqualTo(diverges);
    assertThat(divergence.bestStep()).isEqualTo(1);
  }
}
