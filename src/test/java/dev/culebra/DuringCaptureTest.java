package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.hip.HipRuntime;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.ForeignStream;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a program may do while a stream captures. ROCm itself allows none of it. */
@Tag(Simulator.TAG)
class DuringCaptureTest extends DeviceTest {
  /** The matrix [[2, 1], [0, 3]]. */
  private static CsrMatrix<F64> upper(DeviceStream s) {
    return s.upload(
        HostCsr.of(
            F64.TYPE, 2, 2, new int[] {0, 2, 3}, new int[] {0, 1, 1}, new double[] {2, 1, 3}));
  }

  /** Uses both libraries, and makes and destroys their descriptors. */
  private static double[] multiplyOnANewStream(Device device) {
    try (DeviceStream s = device.newStream()) {
      DeviceBuffer<F64> x = s.upload(new double[] {1, 2, 3, 4});
      DeviceBuffer<F64> y = s.zeros(F64.TYPE, 4);
      s.blas().scal(2, x);
      s.sparse().spmm(1, upper(s), x.asRowMajor(2, 2), 0, y.asRowMajor(2, 2));
      return s.download(y);
    }
  }

  private static <V> CompletableFuture<V> onAnotherThread(Supplier<V> work) {
    return CompletableFuture.supplyAsync(work, task -> Thread.ofPlatform().start(task));
  }

  @Test
  void aDevicesFirstCallOfEachLibraryCanBeCaptured() {
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream s = own.newStream()) {
      CsrMatrix<F64> a = upper(s);
      DeviceBuffer<F64> x = s.zeros(F64.TYPE, 4);
      DeviceBuffer<F64> y = s.zeros(F64.TYPE, 4);
      DeviceGraph graph =
          s.capture(
              () -> {
                s.fill(x, 1);
                s.blas().scal(5, x);
                s.sparse().spmm(1, a, x.asRowMajor(2, 2), 1, y.asRowMajor(2, 2));
                s.fill(x, 7);
              });
      assertThat(s.download(x)).containsOnly(0);
      graph.launch();
      graph.launch();
      assertThat(s.download(x)).containsOnly(7);
      assertThat(s.download(y)).containsOnly(30);
    }
  }

  @Test
  void theCapturingThreadMayMakeAnotherStreamsFirstCalls() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 2);
    try (Device own = Device.open(DEVICE_ID)) {
      DeviceGraph graph =
          stream.capture(
              () -> {
                stream.fill(x.element(0), 1);
                assertThat(multiplyOnANewStream(own)).containsExactly(10, 16, 18, 24);
                stream.fill(x.element(1), 2);
              });
      assertThat(stream.download(x)).containsOnly(0);
      graph.launch();
    }
    assertThat(stream.download(x)).containsExactly(1, 2);
  }

  @Test
  void anotherThreadMayMakeItsFirstCalls() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
    try (Device own = Device.open(DEVICE_ID)) {
      List<CompletableFuture<double[]>> other = new ArrayList<>();
      DeviceGraph graph =
          stream.capture(
              () -> {
                other.add(onAnotherThread(() -> multiplyOnANewStream(own)));
                // Where it has to wait for the capture, this gives it the time to get there.
                other.getFirst().copy().completeOnTimeout(null, 2, TimeUnit.SECONDS).join();
                stream.fill(x, 1);
              });
      assertThat(other.getFirst().join()).containsExactly(10, 16, 18, 24);
      graph.launch();
    }
    assertThat(stream.download(x)).containsExactly(1);
  }

  @Test
  void capturesThatWriteOneBufferMayMakeTheFirstCallTogether() {
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream first = own.newStream()) {
      DeviceBuffer<F64> x = first.upload(new double[] {1});
      Phaser allCapturing = new Phaser(4);
      Threads.run(
          2,
          2,
          _ -> {
            try (DeviceStream s = own.newStream()) {
              s.capture(
                      () -> {
                        allCapturing.arriveAndAwaitAdvance();
                        s.blas().scal(2, x);
                      })
                  .launch();
            }
          });
      assertThat(first.download(x)).containsExactly(16);
    }
  }

  @Test
  void anotherThreadsLaterCallsDoNotWait() {
    multiplyOnANewStream(device);
    DeviceBuffer<F64> x = stream.upload(new double[] {1});
    stream.blas().scal(2, x);
    DeviceGraph graph =
        stream.capture(
            () -> {
              stream.blas().scal(3, x);
              assertThat(onAnotherThread(() -> multiplyOnANewStream(device)).join())
                  .containsExactly(10, 16, 18, 24);
            });
    graph.launch();
    assertThat(stream.download(x)).containsExactly(6);
  }

  @Test
  void aCaptureThatWaitsForAFirstCallEndsInAClearError() {
    assumeLarge();
    assumeTrue(DEVICE_ID.startsWith("hip"), "needs HIP");
    try (Device own = Device.open(DEVICE_ID)) {
      assertThatThrownBy(
              () -> stream.capture(() -> onAnotherThread(() -> multiplyOnANewStream(own)).join()))
          .hasCauseInstanceOf(IllegalStateException.class)
          .hasMessageContaining("make this call once before that capture");
    }
  }

  @Test
  void earlierEventsAndUploadsOfTheStreamStayUsable() {
    DeviceEvent start = stream.record();
    GpuWork.stall(stream);
    DeviceBuffer<I32> x = stream.upload(new int[] {1});
    DeviceEvent end = stream.record();
    CompletableFuture<Void> done = stream.whenDone();
    DeviceGraph graph =
        stream.capture(
            () -> {
              stream.fill(x, 2);
              try (DeviceStream other = device.newStream()) {
                other.waitFor(end);
                assertThat(other.download(other.upload(new int[] {5}))).containsExactly(5);
              }
              done.join();
              end.synchronize();
              assertThat(end.isDone()).isTrue();
              assertThat(end.since(start).isNegative()).isFalse();
            });
    graph.launch();
    assertThat(stream.download(x)).containsExactly(2);
  }

  @Test
  void aWrappedStreamMayBeDestroyedOnceItsWrapperIsClosed() {
    assumeGpu();
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
    try (ForeignStream foreign = ForeignStream.beside(stream);
        DeviceStream wrapped = device.wrapStream(foreign.handle())) {
      wrapped.upload(new int[] {4}, x);
    }

    device.pool().trim();
    // Enough to come round to the slot that the wrapped stream used.
    for (int i = 0; i < 25; i++) {
      assertThat(stream.download(x)).containsExactly(4);
    }
  }

  @Test
  void aStreamWorksAfterARawCallHasRuinedItsCapture() {
    assumeGpu();
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
    Runnable synchronous =
        DEVICE_ID.startsWith("hip")
            ? () -> HipRuntime.hipDeviceSynchronize()
            : () -> CudaRuntime.cudaDeviceSynchronize();
    assertThatThrownBy(() -> stream.capture(() -> stream.runNative(synchronous)))
        .isInstanceOf(VendorException.class)
        .hasMessageContaining("StreamEndCapture");
    stream.fill(x, -1);
    assertThat(stream.download(x)).containsExactly(-1);
  }

  @Test
  void aProductWithADenseMatrixNeverSynchronisesTheDevice() {
    Simulator.assume();
    CsrMatrix<F64> a = upper(stream);
    DeviceMatrix<F64> b = stream.upload(new double[] {1, 2, 3, 4}).asRowMajor(2, 2);
    DeviceMatrix<F64> c = stream.zeros(F64.TYPE, 4).asRowMajor(2, 2);
    stream.sparse().spmm(1, a, b, 0, c);
    long before = Simulator.call("device_syncs");
    stream.sparse().spmm(1, a, b, 1, c);
    assertThat(Simulator.call("device_syncs")).isEqualTo(before);
    assertThat(stream.download(c)).containsExactly(10, 16, 18, 24);
  }
}
