package dev.culebra.internal.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The errors of one stream's queued work, until something that waits has thrown them. Each future
 * cuts off a batch of work with a record of its own, so that it never reports what came after it.
 */
final class StreamErrors {
  private final ErrorRecords records;
  private final List<Batch> batches = new ArrayList<>();

  /** For the work since the last wait or future; 0 while none of it has a check. */
  private volatile long latest;

  /** For captured work, which keeps the address that it was given. */
  private volatile long captured;

  private volatile boolean hasBatches;

  /** It stays until its error has been seen: a program may well ignore the future of a copy. */
  private static final class Batch {
    long record;
    @Nullable RuntimeException error;
    volatile boolean seen;
  }

  StreamErrors(ErrorRecords records) {
    this.records = records;
  }

  /** The caller holds the stream's lock. */
  long record(boolean capturing) {
    if (capturing && captured == 0) {
      captured = records.take();
    } else if (!capturing && latest == 0) {
      latest = records.take();
    }
    return capturing ? captured : latest;
  }

  boolean arePossible() {
    return latest != 0 || captured != 0 || hasBatches;
  }

  private Batch cut() {
    Batch batch = new Batch();
    batches.add(batch);
    hasBatches = true;
    batch.record = latest;
    latest = 0;
    return batch;
  }

  /** The batch's work is done. */
  private void read(Batch batch) {
    if (batch.record != 0) {
      batch.error = QueuedError.take(batch.record);
      records.giveBack(batch.record);
      batch.record = 0;
    }
    if (captured != 0) {
      RuntimeException ofGraph = QueuedError.take(captured);
      batch.error = batch.error != null ? batch.error : ofGraph;
    }
  }

  /** {@return the first error that nothing has shown} The stream is idle, and all are forgotten. */
  synchronized @Nullable RuntimeException takeFirst() {
    cut();
    RuntimeException first = null;
    for (Batch batch : batches) {
      read(batch);
      first = first != null || batch.seen ? first : batch.error;
    }
    batches.clear();
    hasBatches = false;
    return first;
  }

  /** {@return what is left to throw} The stream is idle, and takes no more work. */
  synchronized @Nullable RuntimeException close() {
    RuntimeException first = arePossible() ? takeFirst() : null;
    if (captured != 0) {
      records.giveBack(captured);
      captured = 0;
    }
    return first;
  }

  /** {@return a future like {@code done}, which also fails for an error in the work so far} */
  CompletableFuture<Void> watch(CompletableFuture<Void> done) {
    Batch own;
    synchronized (this) {
      own = cut();
    }
    Watched future = new Watched();
    var _ =
        done.whenComplete((_, fault) -> future.end(fault, fault == null ? failedUpTo(own) : null));
    return future;
  }

  private synchronized @Nullable Batch failedUpTo(Batch own) {
    int position = batches.indexOf(own);
    if (position < 0) {
      return null;
    }
    read(own);
    Batch failed =
        own.error != null
            ? own
            : batches.stream()
                .limit(position)
                .filter(batch -> batch.error != null && !batch.seen)
                .findFirst()
                .orElse(null);
    batches.removeIf(batch -> batch.seen || (batch == own && own.error == null));
    hasBatches = !batches.isEmpty();
    return failed;
  }

  /** A future that knows whether anyone has asked for its outcome. */
  private static final class Watched extends CompletableFuture<Void> {
    private volatile boolean asked;
    private volatile @Nullable Batch failed;

    void end(@Nullable Throwable fault, @Nullable Batch batch) {
      failed = batch;
      if (asked || getNumberOfDependents() > 0) {
        noteAsked();
      }
      Throwable error = batch != null ? batch.error : fault;
      boolean _ = error == null ? complete(null) : completeExceptionally(error);
    }

    private void noteAsked() {
      asked = true;
      Batch batch = failed;
      if (batch != null) {
        batch.seen = true;
      }
    }

    @Override
    public Void join() {
      noteAsked();
      return super.join();
    }

    @Override
    public Void get() throws InterruptedException, ExecutionException {
      noteAsked();
      return super.get();
    }

    @Override
    public Void get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException, TimeoutException {
      noteAsked();
      return super.get(timeout, unit);
    }

    @Override
    public Throwable exceptionNow() {
      noteAsked();
      return super.exceptionNow();
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      noteAsked();
      return super.newIncompleteFuture();
    }
  }
}
