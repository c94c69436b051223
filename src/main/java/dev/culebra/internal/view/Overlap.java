package dev.culebra.internal.view;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/**
 * Whether two views share a byte. Rows of one matrix interleave without doing so, so comparing
 * their ends is not enough. They share one if some multiples of their steps, each within its axis's
 * length, add up to the distance from the first's start to the second's last byte.
 */
final class Overlap {
  /** The search is hard in general, and gives up with a yes. */
  private int triesLeft = 1 << 22;

  /** Descending, with the greatest multiple of each. */
  private final long[] steps;

  private final long[] most;
  private final long slack;

  private Overlap(Region a, Region b) {
    TreeMap<Long, Long> multiples = new TreeMap<>(Comparator.reverseOrder());
    for (Region view : List.of(a, b)) {
      for (int axis = 0; axis < view.shape().length; axis++) {
        if (view.shape()[axis] > 1 && view.steps()[axis] != 0) {
          multiples.merge(Math.abs(view.steps()[axis]), view.shape()[axis] - 1, Long::sum);
        }
      }
    }
    steps = multiples.keySet().stream().mapToLong(Long::longValue).toArray();
    most = multiples.values().stream().mapToLong(Long::longValue).toArray();
    slack = (long) a.kind().byteSize() + b.kind().byteSize() - 2;
  }

  static boolean between(Region a, Region b) {
    return a.start() < b.end()
        && b.start() < a.end()
        && a.count() > 0
        && b.count() > 0
        && (a.start() == b.start() || new Overlap(a, b).reaches(0, b.end() - 1 - a.start()));
  }

  /** {@return whether the steps from {@code first} on can come within the slack of a distance} */
  private boolean reaches(int first, long distance) {
    if (first == steps.length) {
      return distance <= slack;
    }
    long rest = slack;
    long divisor = steps[first];
    for (int i = first + 1; i < steps.length; i++) {
      rest += steps[i] * most[i];
      divisor = gcd(divisor, steps[i]);
    }
    if (distance % divisor > slack) {
      return false;
    }
    long last = Math.min(most[first], distance / steps[first]);
    for (long k = Math.max(0, Math.ceilDiv(distance - rest, steps[first])); k <= last; k++) {
      if (--triesLeft < 0 || reaches(first + 1, distance - k * steps[first])) {
        return true;
      }
    }
    return false;
  }

  private static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
