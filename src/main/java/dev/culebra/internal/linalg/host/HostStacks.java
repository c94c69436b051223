package dev.culebra.internal.linalg.host;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.linalg.spi.Decompositions;
import dev.culebra.internal.linalg.spi.StackBackend;
import dev.culebra.internal.linalg.spi.Systems;
import dev.culebra.internal.step.Job;
import java.util.stream.LongStream;

/** Shares a stack's systems among the cores, and gives its SVDs to LAPACK. */
public record HostStacks(HostStream stream) implements StackBackend {
  @Override
  public int largestOrder() {
    return 128;
  }

  @Override
  public void eliminate(Job job, Systems systems) {
    long n = systems.order();
    long work = systems.count() * n * n * (n + systems.x().first().cols());
    Precision precision = job.precision();
    Chunks.Range range =
        (from, to) -> {
          MemberLu lu = new MemberLu(systems, precision);
          LongStream.range(from, to).forEach(lu::run);
        };
    stream.run(() -> Chunks.share(systems.count(), work, range));
  }

  @Override
  public void svd(Job job, Decompositions batch) {
    new HostLinalg().svd(job, batch);
  }
}
