package dev.culebra.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A measured row.
 *
 * @param timings by the entries' labels, Culebra's first
 * @param garbagePerRepetition the bytes of heap that Culebra's calls took
 */
record Result(Row row, SequencedMap<String, Timing> timings, double garbagePerRepetition) {
  /**
   * A GPU takes a few hundred microseconds to change over from another process. So a repetition of
   * fewer seconds than this is run once before its sample.
   */
  private static final double WORTH_PRIMING = 0.04;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** The seconds of one peer's samples, round by round. */
  record Timing(double[] samples) {
    double median() {
      return Result.median(Arrays.stream(samples));
    }

    /** {@return half the distance between the quartiles, as a share of the median} */
    double spread() {
      double[] sorted = Arrays.stream(samples).sorted().toArray();
      int quarter = sorted.length / 4;
      return (sorted[sorted.length - 1 - quarter] - sorted[quarter]) / 2 / median();
    }
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }

  static Result measure(Row row, Peers peers) {
    row.preparation.run();
    try {
      if (row.rehearsals > 0) {
        peers.get(row.entries.getFirst().peer()).open(row.rehearsal).time(row.rehearsals);
      }
      return takeTurns(row, openAndCompare(row, peers));
    } finally {
      row.entries.forEach(entry -> peers.get(entry.peer()).release());
    }
  }

  private static List<Peer.Work> openAndCompare(Row row, Peers peers) {
    List<Peer.Work> works = new ArrayList<>();
    double expected = Double.NaN;
    for (Row.Entry entry : row.entries) {
      Peer peer = peers.get(entry.peer());
      Peer.Work work = peer.open(entry.work());
      work.time(1);
      double digest = work.digest();
      expected = works.isEmpty() ? digest : expected;
      boolean agrees = Math.abs(digest - expected) <= row.agreement * Math.abs(expected);
      if (entry.sameResult() && !agrees) {
        throw new IllegalStateException(
            "%s: %s's digest is %s, and Culebra's %s"
                .formatted(row.id, entry.label(), digest, expected));
      }
      for (int i = 0; peer.isJava() && i < row.warmUpRounds; i++) {
        work.time(row.repetitions);
      }
      works.add(work);
    }
    return works;
  }

  private static Result takeTurns(Row row, List<Peer.Work> works) {
    double[][] samples = new double[works.size()][row.rounds];
    double[] garbage = new double[row.rounds];
    for (int round = 0; round < row.rounds; round++) {
      for (int turn = 0; turn < works.size(); turn++) {
        // Each round starts with another peer, and every other one runs backwards.
        int who = Math.floorMod(round / 2 + (round % 2 == 0 ? turn : -turn - 1), works.size());
        if (round > 0 && samples[who][round - 1] * row.unitsPerRepetition < WORTH_PRIMING) {
          works.get(who).time(1);
        }
        long before = THREADS.getCurrentThreadAllocatedBytes();
        samples[who][round] =
            works.get(who).time(row.repetitions) / row.repetitions / row.unitsPerRepetition;
        if (who == 0) {
          garbage[round] =
              (THREADS.getCurrentThreadAllocatedBytes() - before) / (double) row.repetitions;
        }
      }
    }
    SequencedMap<String, Timing> timings = new LinkedHashMap<>();
    for (int who = 0; who < works.size(); who++) {
      timings.put(row.entries.get(who).label(), new Timing(samples[who]));
    }
    return new Result(row, timings, median(Arrays.stream(garbage)));
  }

  Timing culebra() {
    return timings.firstEntry().getValue();
  }

  Timing of(String label) {
    return Objects.requireNonNull(timings.get(label), label);
  }

  /** {@return how many times as fast as this peer Culebra is} */
  double speedUp(String label) {
    double[] ours = culebra().samples;
    double[] theirs = of(label).samples;
    // Comparing within each round cancels a machine's slow changes of speed.
    return median(IntStream.range(0, ours.length).mapToDouble(i -> theirs[i] / ours[i]));
  }

  /** {@return the least speed-up over any peer that does the same work} */
  double speedUpOverBest() {
    return row.entries.stream()
        .skip(1)
        .filter(Row.Entry::sameResult)
        .mapToDouble(entry -> speedUp(entry.label()))
        .min()
        .orElseThrow();
  }

  static List<Result> startingWith(String prefix, List<Result> results) {
    return results.stream().filter(result -> result.row.id.startsWith(prefix)).toList();
  }

  static double geometricMeanSpeedUp(List<Result> results) {
    return Math.exp(
        results.stream().mapToDouble(r -> Math.log(r.speedUpOverBest())).average().orElseThrow());
  }
}
