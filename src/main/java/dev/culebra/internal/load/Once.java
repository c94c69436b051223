package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one attempt, and gives every caller its outcome: the same value, or the same message. */
final class Once<T> {
  private final Supplier<T> attempt;
  private volatile @Nullable T value;
  private volatile @Nullable String failure;

  Once(Supplier<T> attempt) {
    this.attempt = attempt;
  }

  T get() {
    T known = value;
    return known != null ? known : firstOutcome();
  }

  boolean succeeds() {
    if (value == null && failure == null) {
      try {
        firstOutcome();
      } catch (DeviceUnavailableException remembered) {
        return false;
      }
    }
    return value != null;
  }

  private synchronized T firstOutcome() {
    if (failure != null) {
      throw new DeviceUnavailableException(failure);
    }
    try {
      T known = value;
      if (known == null) {
        known = attempt.get();
        value = known;
      }
      return known;
    } catch (DeviceUnavailableException e) {
      failure = e.getMessage();
      throw e;
    }
  }
}
