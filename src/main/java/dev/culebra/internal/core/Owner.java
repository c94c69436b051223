package dev.culebra.internal.core;

import dev.culebra.DeviceArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A resource that closes others, newest first: a stream's contents, a scope, or the buffers and
 * descriptors behind one public object.
 */
public final class Owner extends Resource {
  private final String name;
  private @Nullable Set<Object> facades;
  private @Nullable Resource newest;
  private @Nullable Allocation awaited;
  private boolean destroyed;

  /** Whether its children are the user's own objects, and not the parts of one. */
  volatile boolean isContainer;

  Owner(DeviceCore device, String name) {
    super(device);
    this.name = name;
    device.retain();
  }

  public Owner newChild(String childName) {
    Owner child = new Owner(device, childName);
    add(child);
    return child;
  }

  /** {@return the object that this now stands behind} If making it fails, this is closed. */
  public <V> V build(Function<Owner, V> maker) {
    try {
      V made = maker.apply(this);
      if (made instanceof AutoCloseable) {
        standFor(made);
      }
      return made;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Names a public object that this stands behind, so that a scope can be asked to keep it. */
  public synchronized void standFor(Object facade) {
    if (facades == null) {
      // Weak, since views of one object may be made without end.
      facades = Collections.newSetFromMap(new WeakHashMap<>(2));
    }
    facades.add(facade);
  }

  /**
   * Runs {@code cleanup} when this is destroyed, on any thread, with the device current. If that
   * cannot be arranged, it runs now.
   */
  public void onClose(Runnable cleanup) {
    addCleanup(cleanup, false);
  }

  /** The same, for a cleanup that could ruin a capture, and so may have to run later. */
  public void onCloseOutsideCaptures(Runnable cleanup) {
    addCleanup(cleanup, true);
  }

  private void addCleanup(Runnable action, boolean outsideCaptures) {
    Cleanup cleanup;
    try {
      cleanup = new Cleanup(device, action, outsideCaptures);
    } catch (OutOfMemoryError e) {
      Cleanup.run(device, action, outsideCaptures);
      throw e;
    }
    add(cleanup);
  }

  /** Makes closing wait first for the work on a buffer, which every user of this writes. */
  public void awaitOnClose(DeviceArray<?> view) {
    awaitOnClose(Access.ROOT.allocation(view));
  }

  void awaitOnClose(Allocation allocation) {
    awaited = allocation;
  }

  /** Keeps a resource that the caller is using alive, closed or not, for as long as this. */
  void pin(Resource resource) {
    Pin pin = new Pin(resource);
    resource.retain();
    add(pin);
  }

  /** Runs {@code action} outside any stream, with this kept alive. */
  public <V> V whileOpen(Supplier<V> action) {
    acquire();
    try {
      return action.get();
    } finally {
      release(USE);
    }
  }

  /** Takes over an open resource from its present owner. */
  public void adopt(Resource child) {
    child.acquire();
    try {
      Owner previous = child.owner;
      if (previous != null && previous.remove(child)) {
        add(child);
      }
      if (child.isClosed()) {
        remove(child);
      }
    } finally {
      child.release(USE);
    }
  }

  /** Gives all that is open in this to another owner, oldest first. */
  public void handOver(Owner heir) {
    for (Resource child : children().reversed()) {
      if (remove(child)) {
        heir.add(child);
        if (child.isClosed()) {
          heir.remove(child);
        }
      }
    }
  }

  void add(Resource child) {
    synchronized (this) {
      if (!destroyed) {
        child.owner = this;
        child.older = newest;
        if (newest != null) {
          newest.newer = child;
        }
        newest = child;
        return;
      }
    }
    child.close();
    throw closedException();
  }

  synchronized boolean remove(Resource child) {
    if (child.owner != this) {
      return false;
    }
    if (child.newer == null) {
      newest = child.older;
    } else {
      child.newer.older = child.older;
    }
    if (child.older != null) {
      child.older.newer = child.newer;
    }
    child.owner = null;
    child.older = null;
    child.newer = null;
    return true;
  }

  /** {@return the open children, newest first} */
  public synchronized List<Resource> children() {
    List<Resource> children = new ArrayList<>();
    for (Resource child = newest; child != null; child = child.older) {
      children.add(child);
    }
    return children;
  }

  public synchronized boolean standsFor(Object object) {
    return facades != null && facades.contains(object);
  }

  /** {@return whether it has stood for some public objects, which the program has all dropped} */
  synchronized boolean hasLostFacades() {
    return facades != null && !facades.iterator().hasNext();
  }

  /** {@return whether it keeps memory for a graph} */
  static boolean isPin(Resource resource) {
    return resource instanceof Pin;
  }

  @Override
  void destroy() {
    try {
      if (awaited != null) {
        device.await(awaited.history.users());
      }
    } finally {
      for (Resource child = takeNewest(); child != null; child = takeNewest()) {
        child.closeWith(this);
      }
      device.release();
    }
  }

  private synchronized @Nullable Resource takeNewest() {
    destroyed = true;
    Resource child = newest;
    if (child != null) {
      remove(child);
    }
    return child;
  }

  @Override
  public String toString() {
    return name;
  }

  private static final class Cleanup extends Resource {
    private final Runnable action;
    private final boolean outsideCaptures;

    Cleanup(DeviceCore device, Runnable action, boolean outsideCaptures) {
      super(device);
      this.action = action;
      this.outsideCaptures = outsideCaptures;
    }

    static void run(DeviceCore device, Runnable action, boolean outsideCaptures) {
      if (outsideCaptures) {
        device.outsideCaptures(action);
      } else {
        device.cleanUp(action);
      }
    }

    @Override
    void destroy() {
      run(device, action, outsideCaptures);
    }
  }

  private static final class Pin extends Resource {
    private final Resource pinned;

    Pin(Resource pinned) {
      super(pinned.device);
      this.pinned = pinned;
    }

    @Override
    void destroy() {
      pinned.release(USE);
    }
  }
}
