package dev.culebra.internal.core;

import static dev.culebra.internal.core.Resource.CLAIMS;
import static dev.culebra.internal.core.Resource.READER;
import static dev.culebra.internal.core.Resource.USE;
import static dev.culebra.internal.core.Resource.WRITER;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the open calls of one stream hold, oldest first. A use keeps a resource alive. A claim on an
 * allocation also keeps out other streams' calls: all of them for a write, and writers for a read.
 * The stream's lock guards this.
 */
final class Holdings {
  final StreamCore stream;

  /** The holdings of the call whose user's code opened this one, on the same thread. */
  @Nullable Holdings enclosing;

  private Entry[] entries = {};
  private int count;

  /** Reused, so that a call makes no garbage. */
  static final class Entry {
    @Nullable Resource resource;

    /** The claim that the call needs, or 0. */
    long wanted;

    /** What this entry has added to the resource's state. */
    long amount;

    boolean temporary;

    Allocation allocation() {
      return (Allocation) Objects.requireNonNull(resource);
    }
  }

  Holdings(StreamCore stream) {
    this.stream = stream;
  }

  int count() {
    return count;
  }

  Entry get(int index) {
    return entries[index];
  }

  /** Makes room first, so that nothing can fail between taking a resource and noting it. */
  void reserve() {
    if (count == entries.length) {
      Entry[] more = Arrays.copyOf(entries, Math.max(4, 2 * count));
      for (int i = count; i < more.length; i++) {
        more[i] = new Entry();
      }
      entries = more;
    }
  }

  Entry push(Resource resource, long wanted, long amount) {
    Entry entry = entries[count++];
    // Entries stay after the call: a loop passes the same ones, and a store costs G1 a fence.
    if (entry.resource != resource) {
      entry.resource = resource;
    }
    entry.wanted = wanted;
    entry.amount = amount;
    entry.temporary = false;
    return entry;
  }

  /** {@return the claim that this is known to have} It may have more, if the hint was lost. */
  long knownClaim(Allocation allocation) {
    int place = allocation.place;
    return place < count && entries[place].resource == allocation ? entries[place].wanted : 0;
  }

  /**
   * Claims an allocation, waiting for its turn if need be.
   *
   * @param pinned whether a graph or an older entry keeps it alive, so that it may be closed
   * @return false if it is closed
   */
  boolean claim(Allocation allocation, boolean write, boolean pinned) {
    long claim = write ? WRITER : READER;
    reserve();
    if (!allocation.isAwaited() && allocation.tryAcquire(claim)) {
      push(allocation, claim, USE + claim);
    } else if (!claimSlowly(allocation, claim, pinned)) {
      return false;
    }
    if (allocation.place != count - 1) {
      allocation.place = count - 1;
    }
    return true;
  }

  private boolean claimSlowly(Allocation allocation, long claim, boolean pinned) {
    if (pinned) {
      allocation.retain();
    } else if (!allocation.tryAcquire()) {
      return false;
    }
    boolean soleReader = knownClaim(allocation) == READER;
    Entry entry = push(allocation, 0, USE);
    // The usual cases first, which a batch of thousands of buffers meets for each.
    if ((soleReader || !allocation.isAwaited())
        && allocation.tryClaim(claim, soleReader ? READER : 0)) {
      entry.wanted = claim;
      entry.amount += claim;
    } else {
      Contention.resolve(this, entry, claim);
      stream.backend.activate();
    }
    return true;
  }

  /** {@return whether an entry from {@code first} on holds a resource} */
  boolean has(Resource resource, int first) {
    for (int i = first; i < count; i++) {
      if (entries[i].resource == resource) {
        return true;
      }
    }
    return false;
  }

  /** {@return the claims of these calls on an allocation} */
  long claimsOn(Allocation allocation) {
    long own = 0;
    for (int i = 0; i < count; i++) {
      own += entries[i].resource == allocation ? entries[i].amount & CLAIMS : 0;
    }
    return own;
  }

  /** Queues the stream behind conflicting work. A graph does so at each launch instead. */
  void order(Allocation allocation, boolean write) {
    if (stream.capture == null && !allocation.history.tryNote(stream, write)) {
      allocation.history.order(stream, write);
      stream.backend.activate();
    }
  }

  /** Orders everything again, after other streams may have used it. */
  void reorder() {
    for (int i = 0; i < count; i++) {
      if (entries[i].wanted != 0) {
        order(entries[i].allocation(), entries[i].wanted == WRITER);
      }
    }
  }

  /** Lets go of all but the first {@code kept}. It never throws. */
  void release(int kept) {
    while (count > kept) {
      Entry entry = entries[--count];
      Resource resource = Objects.requireNonNull(entry.resource);
      if (entry.temporary) {
        resource.close();
      }
      resource.release(entry.amount);
    }
  }
}
