package dev.culebra.solve;

import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Nodes and conductances, whose matrix is a graph's Laplacian. */
final class Network {
  private final List<Map<Integer, double[]>> rows;

  Network(int nodes) {
    rows = Stream.<Map<Integer, double[]>>generate(HashMap::new).limit(nodes).toList();
  }

  /**
   * A square grid, and then some nodes with no link. Conductances are within so many decades of 1.
   */
  static Network grid(int side, int spare, double decades) {
    Network network = new Network(side * side + spare);
    Random random = new Random(side);
    for (int node = 0; node < side * side; node++) {
      network.link(node, node % side > 0 ? node - 1 : node, conductance(random, decades));
      network.link(node, node >= side ? node - side : node, conductance(random, decades));
    }
    return network;
  }

  /**
   * A tree and then more links, so many for each node. A skew above 1 makes the first nodes hubs.
   */
  static Network random(int nodes, double links, double skew, double decades, long seed) {
    Network network = new Network(nodes);
    Random random = new Random(seed);
    for (int link = 1; link < links * nodes; link++) {
      int other = (int) (Math.min(link, nodes) * Math.pow(random.nextDouble(), skew));
      network.link(
          link < nodes ? link : random.nextInt(nodes), other, conductance(random, decades));
    }
    return network;
  }

  private static double conductance(Random random, double decades) {
    return Math.pow(10, decades * random.nextDouble(-1, 1));
  }

  Network link(int node, int other, double conductance) {
    if (node != other) {
      add(node, other, -conductance).add(other, node, -conductance);
      ground(node, conductance).ground(other, conductance);
    }
    return this;
  }

  Network ground(int node, double conductance) {
    return add(node, node, conductance);
  }

  private Network add(int row, int column, double value) {
    rows.get(row).computeIfAbsent(column, _ -> new double[2])[0] += value;
    return this;
  }

  <T extends Numeric<?>> HostCsr<T> matrix(ElementType<T> type) {
    return TestSystem.matrix(type, rows.size(), rows::get);
  }
}
