package dev.culebra.benchmarks;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The Laplacians of networks. */
final class Networks {
  /** A uniform draw to this power picks nodes so that their degrees k fall off as k^-2.3. */
  private static final double SKEW = 13.0 / 3;

  private Networks() {}

  /** {@return a square grid of conductances from 1e-3 to 1e3, with one corner grounded} */
  static HostCsr<F64> resistors(int side) {
    Random random = new Random(1);
    Triplets a = new Triplets(side * side - 1);
    for (int node = 0; node < side * side; node++) {
      if (node % side > 0) {
        a.link(node - 1, node - 2, conductance(random, 3));
      }
      if (node >= side) {
        a.link(node - 1, node - side - 1, conductance(random, 3));
      }
    }
    return a.matrix();
  }

  /**
   * {@return a connected graph with hubs} It is singular unless a node is grounded.
   *
   * @param links how many there are for each node
   * @param decades how far their conductances range, each way from 1
   */
  static HostCsr<F64> powerLaw(int nodes, double links, int decades, boolean grounded) {
    Random random = new Random(1);
    int ground = grounded ? 1 : 0;
    List<Integer> names =
        new ArrayList<>(IntStream.range(-ground, nodes - ground).boxed().toList());
    Collections.shuffle(names, random);
    Triplets a = new Triplets(nodes - ground);
    for (int link = 1; link < links * nodes; link++) {
      // The first links make a tree.
      int node = link < nodes ? link : popular(random, nodes);
      int other = popular(random, Math.min(link, nodes));
      a.link(names.get(node), names.get(other), node == other ? 0 : conductance(random, decades));
    }
    return a.matrix();
  }

  private static int popular(Random random, int nodes) {
    return (int) (nodes * Math.pow(random.nextDouble(), SKEW));
  }

  private static double conductance(Random random, int decades) {
    return Math.pow(10, decades * random.nextDouble(-1, 1));
  }
}
