package dev.culebra.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Times a first call: each sample is a new process with empty caches of compiled code.
 *
 * @param start makes a peer with some more environment variables
 */
record ColdPeer(Path scratch, Function<Map<String, String>, Peer> start) implements Peer {
  @Override
  public Work open(List<String> name) {
    return new Work() {
      private double digest;

      @Override
      public double time(int count) {
        try (Peer peer = start.apply(emptyCaches())) {
          Work work = peer.open(name);
          double seconds = work.time(count);
          digest = work.digest();
          return seconds;
        }
      }

      @Override
      public double digest() {
        return digest;
      }
    };
  }

  private Map<String, String> emptyCaches() {
    try {
      String folder = Files.createTempDirectory(scratch, "cache").toAbsolutePath().toString();
      return Map.of("CULEBRA_CACHE", folder, "CUPY_CACHE_DIR", folder, "CUDA_CACHE_DISABLE", "1");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void release() {}

  @Override
  public boolean isJava() {
    return false;
  }
}
