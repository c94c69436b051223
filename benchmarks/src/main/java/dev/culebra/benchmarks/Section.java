package dev.culebra.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One table of the results.
 *
 * @param columns the labels of the peers that have a column each; any others share the last
 */
record Section(String title, List<String> columns, List<Row> rows) {
  @SafeVarargs
  static Section of(String title, List<Peers.Kind> columns, Stream<Row>... parts) {
    List<Row> rows = new ArrayList<>();
    for (Stream<Row> part : parts) {
      rows.addAll(part.toList());
    }
    return new Section(title, columns.stream().map(peer -> peer.label).toList(), rows);
  }

  Section matching(String ids) {
    return new Section(title, columns, rows.stream().filter(row -> row.id.matches(ids)).toList());
  }

  boolean hasOtherPeers() {
    return rows.stream()
        .flatMap(row -> row.entries.stream().skip(1))
        .anyMatch(entry -> !columns.contains(entry.label()));
  }
}
