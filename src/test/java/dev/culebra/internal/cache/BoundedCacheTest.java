package dev.culebra.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
  @Test
  void theLeastLatelyUsedGoUntilTheBytesFit() {
    List<Integer> discarded = new ArrayList<>();
    var cache = new BoundedCache<Integer, Integer>(9, 100, bytes -> bytes, discarded::add);
    for (int bytes : new int[] {40, 30, 20, 40, 45}) {
      cache.get(bytes, key -> key);
    }
    assertThat(discarded).containsExactly(30, 20);
    cache.get(500, key -> key);
    assertThat(discarded).containsExactly(30, 20, 40, 45);
  }
}
