package dev.culebra.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One line of the table: who does what, and how often. */
final class Row {
  final String id;
  final String title;
  final List<Entry> entries = new ArrayList<>();
  final List<Function<Result, String>> notes = new ArrayList<>();
  double agreement = 1e-7;
  int repetitions = 1;
  int rounds = 7;
  int warmUpRounds = 2;
  int unitsPerRepetition = 1;
  Runnable preparation = () -> {};
  List<String> rehearsal = List.of();
  int rehearsals;

  /**
   * A contestant. Culebra is the first.
   *
   * @param sameResult false for a yardstick that does other work
   */
  record Entry(String label, Peers.Kind peer, List<String> work, boolean sameResult) {}

  Row(String id, String title, Peers.Kind culebra, String... work) {
    this.id = id;
    this.title = title;
    entries.add(new Entry("Culebra", culebra, List.of(work), true));
  }

  /** Adds peers that do the same work. */
  Row against(Peers.Kind... peers) {
    for (Peers.Kind peer : peers) {
      entries.add(new Entry(peer.label, peer, entries.getFirst().work, true));
    }
    return this;
  }

  Row against(String label, Peers.Kind peer, String... work) {
    entries.add(new Entry(label, peer, List.of(work), true));
    return this;
  }

  Row yardstick(String label, Peers.Kind peer, String... work) {
    entries.add(new Entry(label, peer, List.of(work), false));
    return this;
  }

  /** Sets the repetitions in one sample, the samples, and those that a JVM takes beforehand. */
  Row timed(int repetitions, int rounds, int warmUpRounds) {
    this.repetitions = repetitions;
    this.rounds = rounds;
    this.warmUpRounds = warmUpRounds;
    return this;
  }

  /** Warms Culebra's Java code on the same work with these smaller arguments. */
  Row rehearsed(int times, String... arguments) {
    rehearsal =
        Stream.concat(Stream.of(entries.getFirst().work.getFirst()), Stream.of(arguments)).toList();
    rehearsals = times;
    return this;
  }

  /** Reports the time of one of a repetition's steps. */
  Row per(int steps) {
    unitsPerRepetition = steps;
    return this;
  }

  /** Allows for single precision, or for different random numbers. */
  Row agreeingTo(double relative) {
    agreement = relative;
    return this;
  }

  /** Adds a fact about Culebra's run to its cell. */
  Row noting(Supplier<String> note) {
    notes.add(_ -> note.get());
    return this;
  }

  Row notingGarbage() {
    notes.add(result -> Math.round(result.garbagePerRepetition()) + " bytes of garbage");
    return this;
  }

  Row after(Runnable preparation) {
    this.preparation = preparation;
    return this;
  }
}
