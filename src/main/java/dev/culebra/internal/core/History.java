package dev.culebra.internal.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The streams that may still be working on one allocation, and in which of their calls. Only a call
 * that has claimed the allocation changes it, so a write meets no other change, and a read only
 * other reads.
 */
final class History {
  private static final int FIRST_PURGE = 16;

  /** The last stream to write. All earlier work lies behind its queue. */
  private StreamCore writer;

  /** The writer's last call that wrote, and its last that did either. */
  private long written;

  private long used;

  /** The other streams that have read since, each with its last call that did. */
  private volatile @Nullable Map<StreamCore, AtomicLong> readers;

  private volatile boolean usedOutsideCalls;
  private int nextPurge = FIRST_PURGE;

  History(StreamCore maker) {
    writer = maker;
    written = maker.presentCall();
    used = written;
  }

  /** From now on a stream waits for all that the others have queued, which may be foreign work. */
  void distrustCalls() {
    if (!usedOutsideCalls) {
      usedOutsideCalls = true;
    }
  }

  /** {@return whether {@code stream} has nothing to wait for} If so, its use is noted. */
  boolean tryNote(StreamCore stream, boolean write) {
    Map<StreamCore, AtomicLong> others = readers;
    if (writer == stream && (others == null || !write)) {
      used = stream.presentCall();
      if (write) {
        written = used;
      }
      return true;
    }
    AtomicLong read = write || others == null ? null : others.get(stream);
    if (read != null) {
      read.setPlain(stream.presentCall());
    }
    return read != null;
  }

  /** Makes {@code stream} wait for the conflicting work of others, and notes its use. */
  void order(StreamCore stream, boolean write) {
    stream.fenceEarlierCalls();
    follow(stream, writer, write ? used : written);
    if (!write) {
      addReader(stream);
      return;
    }
    Map<StreamCore, AtomicLong> others = readers;
    if (others != null) {
      for (Map.Entry<StreamCore, AtomicLong> read : others.entrySet()) {
        follow(stream, read.getKey(), read.getValue().getPlain());
      }
    }
    writer = stream;
    written = stream.presentCall();
    used = written;
    readers = null;
  }

  private void follow(StreamCore stream, StreamCore other, long call) {
    stream.waitFor(other, usedOutsideCalls ? StreamCore.ALL_CALLS : call);
  }

  private synchronized void addReader(StreamCore stream) {
    Map<StreamCore, AtomicLong> others = readers;
    if (others == null) {
      others = new ConcurrentHashMap<>();
      nextPurge = FIRST_PURGE;
    } else if (others.size() >= nextPurge) {
      others.keySet().removeIf(StreamCore::isRetired);
      nextPurge = Math.max(FIRST_PURGE, 2 * others.size());
    }
    others.put(stream, new AtomicLong(stream.presentCall()));
    readers = others;
  }

  /** {@return the one stream behind whose queue all the work lies, if there is one} */
  @Nullable StreamCore sole() {
    return readers == null ? writer : null;
  }

  List<StreamCore> users() {
    Map<StreamCore, AtomicLong> others = readers;
    List<StreamCore> users = others == null ? new ArrayList<>(1) : new ArrayList<>(others.keySet());
    users.add(writer);
    return users;
  }
}
