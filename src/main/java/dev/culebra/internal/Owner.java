package dev.culebra.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A resource that closes others, newest first: a stream's contents, a scope, or the buffers and
 * descriptors behind one public object.
 */
public final class Owner extends Resource {
  private final String name;
  private @Nullable Object facade;
  private @Nullable Resource newest;
  private boolean destroyed;

  Owner(DeviceCore device, String name) {
    super(device);
    this.name = name;
    device.retain();
  }

  /** Names the public object that this stands behind, so that a scope can be asked to keep it. */
  public synchronized void standFor(Object facade) {
    this.facade = facade;
  }

  /** Runs {@code cleanup} when this is destroyed, on any thread, with the device current. */
  public void onClose(Runnable cleanup) {
    add(new Cleanup(device, cleanup));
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
    throw new IllegalStateException(this + " is closed");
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
    return facade == object;
  }

  @Override
  void destroy() {
    for (Resource child = takeNewest(); child != null; child = takeNewest()) {
      child.close();
    }
    device.release();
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

    Cleanup(DeviceCore device, Runnable action) {
      super(device);
      this.action = action;
    }

    @Override
    void destroy() {
      device.cleanUp(action);
    }
  }
}
