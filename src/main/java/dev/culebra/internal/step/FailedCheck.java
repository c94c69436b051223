package dev.culebra.internal.step;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.view.Indices;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The least kind of fault that a check's items report, at the first position that has it. */
public record FailedCheck(int kind, long position) {
  private static final int KIND_SHIFT = 56;
  private static final int NONE = 0x7f;

  /** Where items report. */
  @Cpp(
      """
      METHOD void add(index_t kind, index_t at) const {
        if (least.address) least.lower(0, kind << 56 | at);
      }
      """)
  public record Report(Indices least) {
    public static final Report NOWHERE = new Report(Indices.NONE);

    public void add(int kind, long position) {
      if (least.isPresent()) {
        least.lower(0, (long) kind << KIND_SHIFT | position);
      }
    }
  }

  /** Runs a check, and waits for its answer. */
  public static @Nullable FailedCheck find(Job job, long count, Function<Report, Step> check) {
    return count == 0 ? null : during(job, report -> job.run(count, check.apply(report)));
  }

  /** Queues work that may report, and waits for its answer. */
  public static @Nullable FailedCheck during(Job job, Consumer<Report> work) {
    Indices least = job.keys(1);
    job.fill(least.address(), Long.BYTES, NONE);
    work.accept(new Report(least));
    long code = job.fetch(least, 0);
    int kind = (int) (code >>> KIND_SHIFT);
    return kind == NONE ? null : new FailedCheck(kind, code & ((1L << KIND_SHIFT) - 1));
  }
}
