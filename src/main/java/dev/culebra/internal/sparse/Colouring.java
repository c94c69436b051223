package dev.culebra.internal.sparse;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * An order of a matrix's rows, in runs of one colour within which no two rows are coupled.
 *
 * <p>A row's phase is its depth in a spanning forest, modulo a period. It takes the least colour
 * from its phase on that its neighbours of earlier turn have left. So a grid gets as many colours
 * as the period, in the order of its own wavefronts.
 *
 * @param order for each place, its row
 * @param starts each colour's first place, and then the number of rows
 */
record Colouring(Indices order, List<Long> starts) {
  private static final int UNFINISHED = 0;
  private static final int COLOURED = 1;

  /** The order lasts as long as the job. */
  static Colouring of(Job job, Compressed a, long period) {
    long n = a.rows();
    Compressed mirror = Algebra.copy(job, a, true, false).read(job.call());
    Indices paths = pathsToRoots(job, a, mirror, period);
    Indices[] colours = {job.indices(n, n), job.indices(n, n)};
    job.fill(colours[0].address(), n * colours[0].width(), -1);
    FailedCheck least;
    do {
      least =
          FailedCheck.find(
              job,
              n,
              report -> new Colour(a, mirror, paths, period, colours[0], colours[1], report));
      Collections.swap(Arrays.asList(colours), 0, 1);
    } while (least != null && least.kind() == UNFINISHED);
    long count = least == null ? 0 : n - least.position() + 1;
    Compressed members = Grouping.byGroup(job, colours[0], n, count);
    return new Colouring(
        members.columns(),
        LongStream.rangeClosed(0, count).mapToObj(c -> job.fetch(members.offsets(), c)).toList());
  }

  Colouring keptBy(Job job, Owner owner) {
    long n = starts.getLast();
    Indices kept = job.indices(owner, n, n);
    job.copy(order, 0, kept, n);
    return new Colouring(kept, starts);
  }

  /** {@return for each row, its root times the period, plus its phase} */
  private static Indices pathsToRoots(Job job, Compressed a, Compressed mirror, long period) {
    Indices paths = job.indices(a.rows(), period * a.rows());
    Indices longer = job.indices(a.rows(), period * a.rows());
    job.run(a.rows(), new FindParents(a, mirror, period, paths));
    for (long length = 1; length < a.rows(); length *= 4) {
      job.run(a.rows(), new DoublePaths(paths, period, longer));
      job.run(a.rows(), new DoublePaths(longer, period, paths));
    }
    return paths;
  }

  /** Every row and column stores its diagonal, so neither is empty. */
  @Cpp(
      """
      index_t parent = lesser(a.columns[a.offsets[i]], mirror.columns[mirror.offsets[i]]);
      paths.set(i, period * parent + (parent != i));
      """)
  private record FindParents(Compressed a, Compressed mirror, long period, Indices paths)
      implements Step {
    @Override
    public void at(long row) {
      long parent =
          Math.min(a.columns().get(a.start(row)), mirror.columns().get(mirror.start(row)));
      paths.set(row, period * parent + (parent != row ? 1 : 0));
    }
  }

  @Cpp(
      """
      index_t above = paths[paths[i] / period];
      longer.set(i, above - above % period + (above + paths[i]) % period);
      """)
  private record DoublePaths(Indices paths, long period, Indices longer) implements Step {
    @Override
    public void at(long row) {
      long above = paths.get(paths.get(row) / period);
      longer.set(row, above - above % period + (above + paths.get(row)) % period);
    }
  }

  /** One round. It looks for a free colour among 64 at a time. */
  @Cpp(
      """
      enum { UNFINISHED, COLOURED };
      index_t colour = before[i], phase = paths[i] % period;
      auto precedes = [&](index_t row) {
        return paths[row] % period == phase ? scramble(row) < scramble(i) : paths[row] % period < phase;
      };
      bool waits = false;
      LOOP for (index_t first = phase; colour < 0 && !waits; first += 64) {
        unsigned long long taken = 0;
        auto look = [&](const Compressed& side) {
          LOOP for (index_t at = side.offsets[i]; at < side.offsets[i + 1] && !waits; at++) {
            index_t other = side.columns[at], theirs = before[other];
            if (theirs < 0) waits = precedes(other);
            else if (theirs >= first && theirs < first + 64) taken |= 1ULL << (theirs - first);
          }
        };
        look(a), look(mirror);
        if (!waits && ~taken) LOOP for (colour = first; taken & 1; taken >>= 1) colour++;
      }
      after.set(i, colour);
      report.add(waits ? UNFINISHED : COLOURED, waits ? 0 : a.rows - colour);
      """)
  private record Colour(
      Compressed a,
      Compressed mirror,
      Indices paths,
      long period,
      Indices before,
      Indices after,
      FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long row) {
      long colour = before.get(row);
      boolean waits = colour < 0 && (waits(a, row) || waits(mirror, row));
      for (long first = phase(row); colour < 0 && !waits; first += Long.SIZE) {
        long free = ~(taken(a, row, first) | taken(mirror, row, first));
        colour = free == 0 ? -1 : first + Long.numberOfTrailingZeros(free);
      }
      after.set(row, colour);
      report.add(waits ? UNFINISHED : COLOURED, waits ? 0 : a.rows() - colour);
    }

    private long phase(long row) {
      return paths.get(row) % period;
    }

    private boolean precedes(long other, long row) {
      return phase(other) == phase(row)
          ? Scramble.of(other) < Scramble.of(row)
          : phase(other) < phase(row);
    }

    private boolean waits(Compressed side, long row) {
      for (long at = side.start(row); at < side.end(row); at++) {
        long other = side.columns().get(at);
        if (before.get(other) < 0 && precedes(other, row)) {
          return true;
        }
      }
      return false;
    }

    private long taken(Compressed side, long row, long first) {
      long taken = 0;
      for (long at = side.start(row); at < side.end(row); at++) {
        long bit = before.get(side.columns().get(at)) - first;
        taken |= bit >= 0 && bit < Long.SIZE ? 1L << bit : 0;
      }
      return taken;
    }
  }
}
