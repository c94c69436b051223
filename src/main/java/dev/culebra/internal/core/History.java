package dev.culebra.internal.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The streams that may still be working on one allocation. Only a call that has claimed the
 * allocation changes it, so a write meets no other change, and a read only other reads.
 */
final class History {
  private static final int FIRST_PURGE = 16;

  /** The last stream to write. All earlier work lies behind its queue. */
  private StreamCore writer;

  /** The other streams that have read since. */
  private volatile @Nullable Set<StreamCore> readers;

  private int nextPurge = FIRST_PURGE;

  History(StreamCore maker) {
    writer = maker;
  }

  /** {@return whether {@code stream} has nothing to wait for, and nothing needs noting} */
  boolean allows(StreamCore stream, boolean write) {
    Set<StreamCore> others = readers;
    if (others == null) {
      return writer == stream;
    }
    return !write && (writer == stream || others.contains(stream));
  }

  /** Makes {@code stream} wait for the conflicting work of others. */
  void order(StreamCore stream, boolean write) {
    if (write) {
      stream.waitFor(users());
      writer = stream;
      readers = null;
    } else {
      stream.waitFor(List.of(writer));
      addReader(stream);
    }
  }

  private synchronized void addReader(StreamCore stream) {
    Set<StreamCore> others = readers;
    if (others == null) {
      others = ConcurrentHashMap.newKeySet();
      nextPurge = FIRST_PURGE;
    } else if (others.size() >= nextPurge) {
      others.removeIf(StreamCore::isRetired);
      nextPurge = Math.max(FIRST_PURGE, 2 * others.size());
    }
    others.add(stream);
    readers = others;
  }

  /** {@return the one stream behind whose queue all the work lies, if there is one} */
  @Nullable StreamCore sole() {
    return readers == null ? writer : null;
  }

  List<StreamCore> users() {
    Set<StreamCore> others = readers;
    List<StreamCore> users = others == null ? new ArrayList<>(1) : new ArrayList<>(others);
    users.add(writer);
    return users;
  }
}
