package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.C128;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.testing.DeviceTest;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of problem that multigrid must solve with its default options. */
class AmgProblemsTest extends DeviceTest {
  private static final String TYPES = "dev.culebra.solve.AmgTest#types";

  /** The right-hand side is in the matrix's range, so that it may be singular. */
  private <T extends Numeric<?>> TestSystem<T> consistent(HostCsr<T> a) {
    double[] any =
        new Random(1).doubles((long) a.rows() * TestSystem.parts(a.type()), -1, 1).toArray();
    return new TestSystem<>(stream, a, TestSystem.times(a, any));
  }

  private <T extends Numeric<?>> int steps(TestSystem<T> system) {
    Amg<T> amg = Amg.of(stream, system.a);
    assertThat(amg.levels().stream().mapToLong(Amg.Level::nnz).sum())
        .isLessThanOrEqualTo(3 * system.a.nnz());
    return AmgTest.steps(system, amg, TestSystem.isSingle(system.a.type()) ? 1e-5 : 1e-8);
  }

  private <T extends Numeric<?>> int steps(HostCsr<T> a) {
    return steps(consistent(a));
  }

  @ParameterizedTest
  @CsvSource({"0, 1e-3", "7, 1e-5", "16, 1e-3", "25, 1e-3", "45, 1e-3", "110, 1e-2"})
  void anisotropyAtAnyAngle(double degrees, double weak) {
    HostCsr<F64> a = Lattices.anisotropic(F64.TYPE, 110, degrees, weak);
    assertThat(steps(TestSystem.withRandomRightHand(stream, a))).isLessThanOrEqualTo(22);
  }

  @ParameterizedTest
  @MethodSource(TYPES)
  <T extends Numeric<?>> void anisotropyInEachPrecision(ElementType<T> type) {
    assertThat(steps(Lattices.anisotropic(type, 60, 20, 1e-3))).isLessThanOrEqualTo(16);
  }

  @ParameterizedTest
  @MethodSource(TYPES)
  <T extends Numeric<?>> void unitsAndTheirSignsHardlyMatter(ElementType<T> type) {
    HostCsr<F64> a = Lattices.diffusion(F64.TYPE, 70, (node, other) -> 1 + (node + other + 1) % 3);
    int plain = steps(Lattices.inUnits(type, a, 0, false));
    assertThat(steps(Lattices.inUnits(type, a, 1, false))).isLessThanOrEqualTo(plain + 2);
    assertThat(steps(Lattices.inUnits(type, a, 1, true))).isLessThanOrEqualTo(plain + 2);
  }

  @Test
  void resistorsOverSixDecades() {
    HostCsr<F64> a = Network.grid(100, 0, 3).ground(0, 1).matrix(F64.TYPE);
    assertThat(steps(a)).isLessThanOrEqualTo(18);
    assertThat(steps(Lattices.inUnits(F64.TYPE, a, 1, false)))
        .as("in units")
        .isLessThanOrEqualTo(22);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 4, 0",
    "1.5, 4, 3",
    "5, 4, 0",
    "5, 4, 3",
    "2, 1, 0",
    "4, 1, 3",
    "15, 1, 0",
    "2, 12, 1"
  })
  void graphsDoNotFillIn(double links, double skew, double decades) {
    assertThat(steps(Network.random(8000, links, skew, decades, 1).matrix(F64.TYPE)))
        .isLessThanOrEqualTo(22);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aNetworkWithHubsNeedsNoGround(int seed) {
    Network network = Network.random(5000, 1.5, 3, 3, seed);
    int floating = steps(network.matrix(F64.TYPE));
    assertThat(floating).isLessThanOrEqualTo(steps(network.ground(0, 1).matrix(F64.TYPE)) + 2);
  }

  /** The rail's row is so long that its products are sorted. */
  @ParameterizedTest
  @MethodSource(TYPES)
  <T extends Numeric<?>> void aRailThatTouchesEveryNode(ElementType<T> type) {
    Network network = Network.grid(60, 1, 0).ground(0, 1);
    for (int node = 0; node < 3600; node++) {
      network.link(3600, node, 1e-3);
    }
    TestSystem<T> system = consistent(network.matrix(type));
    assertThat(steps(system)).isLessThanOrEqualTo(13);

    Amg<T> amg = Amg.of(stream, system.a);
    double[] first = AmgTest.applied(system, amg);
    amg.refactor(stream, system.a);
    assertThat(AmgTest.applied(system, amg)).isEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 50})
  void isolatedVerticesAndSmallIslandsAreLegal(int side) {
    int n = side * side;
    Network network = Network.grid(side, 40, 1).ground(n + 1, 0).link(n + 2, n + 3, 0);
    for (int node = n + 10; node < n + 40; node += 3) {
      network.link(node, node + 1, 0.1).link(node, node + 2, 0.7);
    }
    TestSystem<F64> system = consistent(network.matrix(F64.TYPE));
    assertThat(steps(system)).isLessThanOrEqualTo(16);
    assertThat(system.download(system.x)[n]).isZero();
  }

  @Test
  void findsTheBlocksOfAnElasticBody() {
    TestSystem<F64> system = TestSystem.withRandomRightHand(stream, Lattices.truss(40));
    Amg<F64> told = Amg.of(stream, system.a, AmgOptions.DEFAULT.blockSize(2));
    assertThat(Amg.of(stream, system.a).levels())
        .isEqualTo(told.levels())
        .isNotEqualTo(Amg.of(stream, system.a, AmgOptions.DEFAULT.blockSize(1)).levels());
    assertThat(steps(Lattices.inUnits(F64.TYPE, system.host, 1, false)))
        .isLessThanOrEqualTo(steps(system.host) * 3 / 2);
  }

  @Test
  void whatItFindsIsTheSameEachTime() {
    HostCsr<F64> a = Network.random(6000, 2, 6, 2, 1).ground(0, 1).matrix(F64.TYPE);
    TestSystem<C128> system = consistent(Lattices.inUnits(C128.TYPE, a, 1, true));
    assertThat(steps(system)).isLessThanOrEqualTo(20);
    assertThat(AmgTest.applied(system, Amg.of(stream, system.a)))
        .isEqualTo(AmgTest.applied(system, Amg.of(stream, system.a)));
  }
}
