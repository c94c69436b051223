package dev.culebra.internal.primitives;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;

/** The positions of a table's keys, in slots by their hashes, with linear probing. */
record HashTable(Indices table, Indices slots, long mask) {
  private static final long EMPTY = -1;

  static HashTable of(Job job, Indices table, long length) {
    // At most half full, so that a probe soon meets an empty slot.
    long capacity = Long.highestOneBit(4 * length - 1);
    Indices slots = job.indices(capacity, length);
    job.fill(slots.address(), capacity * slots.width(), (int) EMPTY);
    job.run(length, new Insert(table, slots, capacity - 1));
    return new HashTable(table, slots, capacity - 1);
  }

  void find(Job job, Indices keys, long count, Indices found) {
    job.run(count, new Probe(keys, table, slots, mask, found));
  }

  /** Of equal keys the earliest position stays, whichever arrives first. */
  @Cpp(
      """
      for (index_t slot = scramble(table[i]) & mask;; slot = (slot + 1) & mask) {
        index_t held = slots[slot];
        while (held < 0 || table[held] == table[i]) {
          if (held >= 0 && held < i) return;
          index_t found = slots.exchange(slot, held, i);
          if (found == held) return;
          held = found;
        }
      }
      """)
  private record Insert(Indices table, Indices slots, long mask) implements Step {
    @Override
    public void at(long i) {
      for (long slot = Scramble.of(table.get(i)) & mask; ; slot = (slot + 1) & mask) {
        long held = slots.get(slot);
        while (held == EMPTY || table.get(held) == table.get(i)) {
          if (held != EMPTY && held < i) {
            return;
          }
          long found = slots.exchange(slot, held, i);
          if (found == held) {
            return;
          }
          held = found;
        }
      }
    }
  }

  @Cpp(
      """
      index_t key = keys[i], slot = scramble(key) & mask, held;
      while ((held = slots[slot]) >= 0 && table[held] != key) slot = (slot + 1) & mask;
      found.set(i, held);
      """)
  private record Probe(Indices keys, Indices table, Indices slots, long mask, Indices found)
      implements Step {
    @Override
    public void at(long i) {
      long key = keys.get(i);
      long slot = Scramble.of(key) & mask;
      while (slots.get(slot) != EMPTY && table.get(slots.get(slot)) != key) {
        slot = (slot + 1) & mask;
      }
      found.set(i, slots.get(slot));
    }
  }
}
