package dev.culebra;

import dev.culebra.internal.core.Owner;
import java.util.function.Supplier;

/**
 * The parts of an object of your own, such as a preconditioner's buffers and matrices, owned as
 * one.
 *
 * {@snippet :
 * ResourceGroup parts = stream.newGroup();
 * DeviceBuffer<F64> work = parts.make(() -> stream.zeros(F64.TYPE, n));
 * scope.keep(parts);
 * }
 *
 * <p>The stream or {@link Scope} that made it owns it, and any thread may use it.
 */
public final class ResourceGroup implements AutoCloseable {
  private final DeviceStream stream;
  private final Owner contents;

  ResourceGroup(DeviceStream stream, Owner contents) {
    this.stream = stream;
    this.contents = contents;
  }

  /**
   * {@return what {@code maker} gives} All that it makes on the group's stream, on this thread,
   * then belongs to the group, whatever scope is open: so a workspace that is made lazily during a
   * solve outlives the solve. If it throws, those are closed. This blocks only where {@code maker}
   * does.
   *
   * @throws IllegalStateException if this group or its stream is closed
   */
  public <V> V make(Supplier<V> maker) {
    if (contents.isClosed()) {
      throw contents.closedException();
    }
    Owner made = stream.core.openScope("a scope", (inner, _) -> inner);
    try {
      V result = maker.get();
      made.handOver(contents);
      return result;
    } finally {
      made.close();
    }
  }

  /**
   * Makes {@link Scope#keep} take {@code whole} for this group. It does not block.
   *
   * @return {@code whole}
   */
  public <C extends AutoCloseable> C standFor(C whole) {
    contents.standFor(whole);
    return whole;
  }

  /**
   * Closes its parts, newest first. Closing again does nothing. It blocks only where closing one of
   * those does.
   */
  @Override
  public void close() {
    contents.close();
  }
}
