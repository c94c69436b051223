package dev.culebra;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.core.Resource;

/**
 * Closes whatever one thread makes on one stream while it is open: buffers, events, graphs, sparse
 * matrices, factorisations and inner scopes.
 *
 * {@snippet :
 * try (Scope scope = stream.scope()) {
 *   DeviceBuffer<F64> work = stream.zeros(F64.TYPE, n);
 *   return scope.keep(result(work));
 * }
 * }
 *
 * <p>The scope around it, or else its stream, owns it. Any thread may close it.
 */
public final class Scope implements AutoCloseable {
  private final Owner contents;
  private final Owner outer;

  Scope(Owner contents, Owner outer) {
    this.contents = contents;
    this.outer = outer;
  }

  /**
   * Hands something that this scope owns to the scope or stream around it. It does not block.
   *
   * @return {@code resource}
   * @throws IllegalArgumentException if this scope does not own it, or it is closed
   */
  public <C extends AutoCloseable> C keep(C resource) {
    for (Resource child : contents.children()) {
      if (standsFor(child, resource)) {
        outer.adopt(child);
        return resource;
      }
    }
    throw new IllegalArgumentException("this scope does not own " + resource);
  }

  private static boolean standsFor(Resource child, AutoCloseable resource) {
    return switch (resource) {
      case DeviceArray<?> view -> view.allocation == child;
      case PinnedBuffer<?> pinned -> pinned.allocation == child;
      default -> child instanceof Owner owner && owner.standsFor(resource);
    };
  }

  /**
   * Closes what it owns, newest first. Closing again does nothing. It blocks only where closing one
   * of those does.
   */
  @Override
  public void close() {
    contents.close();
  }
}
