package dev.culebra.internal.core;

import static dev.culebra.internal.core.Resource.USE;
import static dev.culebra.internal.core.Resource.WRITER;

import dev.culebra.internal.core.Holdings.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * How a call waits for a claim with no deadlock: it gives up all the claims of its thread, and
 * takes them again in one global order. No work is lost by that, since a routine passes all its
 * operands through the gate before it queues any.
 */
final class Contention {
  /** The innermost call that has handed this thread to code which may use another stream. */
  private static final ThreadLocal<@Nullable Holdings> ENCLOSING = new ThreadLocal<>();

  private final List<Holdings> calls = new ArrayList<>();

  /** By rank, and for each allocation from the entry that will be released last. */
  private final Entry[] entries;

  private final WaitQueue[] queues;

  private Contention(List<Holdings> outermostFirst) {
    calls.addAll(outermostFirst);
    List<Entry> wanting = new ArrayList<>();
    for (Holdings holdings : calls) {
      for (int i = 0; i < holdings.count(); i++) {
        if (holdings.get(i).wanted != 0) {
          wanting.add(holdings.get(i));
        }
      }
    }
    wanting.sort(Comparator.comparingLong(entry -> entry.allocation().rank()));
    entries = wanting.toArray(Entry[]::new);
    queues =
        wanting.stream().map(entry -> entry.allocation().waitQueue()).toArray(WaitQueue[]::new);
  }

  /** Runs code that may open calls on other streams, whose claims then count as this call's. */
  static void enclose(Holdings holdings, Runnable work) {
    Holdings outer = ENCLOSING.get();
    if (callsOfThread(null).contains(holdings)) {
      work.run();
      return;
    }
    holdings.enclosing = outer;
    ENCLOSING.set(holdings);
    try {
      work.run();
    } finally {
      ENCLOSING.set(outer);
      holdings.enclosing = null;
    }
  }

  private static List<Holdings> callsOfThread(@Nullable Holdings innermost) {
    List<Holdings> calls = new ArrayList<>();
    for (Holdings outer = ENCLOSING.get(); outer != null; outer = outer.enclosing) {
      calls.addFirst(outer);
    }
    if (innermost != null && !calls.contains(innermost)) {
      calls.add(innermost);
    }
    return calls;
  }

  /** Gives the newest entry its claim, which conflicts with another or has to queue. */
  static void resolve(Holdings holdings, Entry entry, long claim) {
    Allocation allocation = entry.allocation();
    List<Holdings> calls = callsOfThread(holdings);
    long own = calls.stream().mapToLong(each -> each.claimsOn(allocation)).sum();
    if (own >= claim) {
      entry.wanted = claim;
    } else if (own != 0 && allocation.tryClaim(claim, own)) {
      take(entry, claim);
    } else if (allocation.isTakenLast()) {
      Captures.awaitAnother(
          () -> {
            allocation.waitQueue().claim(claim);
            take(entry, claim);
          });
    } else {
      entry.wanted = claim;
      try {
        Contention all = new Contention(calls);
        Captures.awaitAnother(
            () -> {
              all.drop();
              all.retake();
            });
      } catch (RuntimeException | Error e) {
        entry.wanted = 0;
        throw e;
      }
    }
  }

  private static void take(Entry entry, long claim) {
    entry.wanted = claim;
    entry.amount += claim;
  }

  /** Waits for a stream's lock, whose holder may be waiting for a claim of this thread. */
  static void lock(ReentrantLock lock) {
    if (ENCLOSING.get() == null) {
      lock.lock();
      return;
    }
    Contention all = new Contention(callsOfThread(null));
    try {
      Captures.awaitAnother(
          () -> {
            all.drop();
            lock.lock();
            all.retake();
          });
    } catch (RuntimeException | Error e) {
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
      throw e;
    }
  }

  private void drop() {
    for (Entry entry : entries) {
      entry.allocation().release(entry.amount - USE);
      entry.amount = USE;
    }
  }

  private void retake() {
    for (int first = 0, end = 0; first < entries.length; first = end) {
      Entry writer = null;
      for (; end < entries.length && queues[end] == queues[first]; end++) {
        writer = writer == null && entries[end].wanted == WRITER ? entries[end] : writer;
      }
      // An older read outlasts a nested write, so it needs a claim of its own.
      boolean both = writer != null && writer != entries[first];
      queues[first].claim(entries[first].wanted + (both ? WRITER : 0));
      entries[first].amount += entries[first].wanted;
      if (writer != null && both) {
        writer.amount += WRITER;
      }
    }
    calls.forEach(Holdings::reorder);
  }
}
