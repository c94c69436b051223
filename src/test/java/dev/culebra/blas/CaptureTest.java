package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.C128;
import dev.culebra.ComplexValue;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.ffi.cuda.Cublas;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Graphs, and the vendor's handle. */
class CaptureTest extends BlasTest {
  @Test
  void theFirstCallOnADeviceCanBeCaptured() {
    try (Device fresh = Device.open(DEVICE_ID);
        DeviceStream s = fresh.newStream()) {
      DeviceBuffer<F64> x = s.upload(new double[] {1, 2});
      DeviceBuffer<F64> y = s.upload(new double[] {3, 4});
      DeviceScalar<F64> d = s.scalar(F64.TYPE);
      DeviceGraph graph =
          s.capture(
              () -> {
                s.blas().dot(x, y, d);
                s.blas().axpy(d, x, y);
                s.blas().scal(0.5, y);
                assertThatIllegalStateException()
                    .isThrownBy(() -> s.blas().nrm2(y))
                    .withMessageContaining("nrm2 cannot be captured");
                s.blas().scal(2, Batch.split(y, 2));
              });
      assertThat(s.download(y)).containsExactly(3, 4);
      graph.launch();
      assertThat(s.download(y)).containsExactly(14, 26);
      graph.launch();
      assertThat(s.download(y)).containsExactly(80, 158);
    }
  }

  @Test
  void rearrangedOperandsAndMixedCoefficientsAreReadAtEachLaunch() {
    DeviceMatrix<C128> a = parts(C128.TYPE, 0, 1).asColumnMajor(1, 1).conjugated();
    DeviceBuffer<C128> x = parts(C128.TYPE, 1, 2);
    DeviceBuffer<C128> y = parts(C128.TYPE, 1, 0);
    DeviceScalar<C128> alpha = stream.scalar(C128.TYPE);
    DeviceGraph graph = stream.capture(() -> blas.gemv(alpha, a, x, new ComplexValue(0, 1), y));
    stream.fill(alpha, new ComplexValue(0, 3));
    graph.launch();
    assertThat(stream.download(y)).containsExactly(3, 7);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongListOfBuffersNeedsNoPointerArray(boolean captured) {
    int count = 1000;
    List<DeviceBuffer<F64>> buffers =
        IntStream.range(0, count).mapToObj(i -> stream.scalar(F64.TYPE, i).asBuffer()).toList();
    Batch<DeviceBuffer<F64>> batch = Batch.of(buffers);
    DeviceBuffer<F64> squares = stream.zeros(F64.TYPE, count);
    Runnable work =
        () -> {
          blas.scal(2, batch);
          blas.dot(batch, batch, squares);
        };
    if (captured) {
      stream.capture(work).launch();
    } else {
      work.run();
    }
    assertThat(stream.download(squares))
        .isEqualTo(IntStream.range(0, count).mapToDouble(i -> 4.0 * i * i).toArray());
    buffers.get(count / 2).close();
    assertThatIllegalStateException().isThrownBy(work::run).withMessageContaining("closed");
  }

  @Test
  void luCanBeCapturedAndItsFactorsAreSafeBeforeTheLaunch() {
    Batch<DeviceMatrix<F64>> a = Batch.repeat(doubles(1, 2, 4, 4).asRowMajor(2, 2), 1);
    DeviceBuffer<F64> b = doubles(5, 12);
    DeviceBuffer<I32> info = stream.allocate(I32.TYPE, 1);
    List<LuFactors<F64>> factors = new ArrayList<>();
    DeviceGraph graph =
        stream.capture(
            () -> {
              factors.add(blas.getrf(a, info));
              blas.getrs(factors.getFirst(), Batch.repeat(b.asColumnMajor(2, 1), 1));
            });
    stream.fill(factors.getFirst().pivots, Integer.MAX_VALUE);
    blas.getrs(factors.getFirst(), Batch.repeat(doubles(1, 1).asColumnMajor(2, 1), 1));
    graph.launch();
    assertThat(stream.download(b)).containsExactly(1, 2);
  }

  @Test
  void aUsersChangesToTheVendorsHandleReachNoOtherCall() {
    assumeTrue(device.id().startsWith("cuda"), "needs cuBLAS");
    DeviceBuffer<F64> x = doubles(1, 2);
    DeviceScalar<F64> three = stream.scalar(F64.TYPE, 3);
    try (DeviceStream first = device.newStream()) {
      MemorySegment handle = first.blas().nativeHandle();
      first.blas().scal(2, x);
      first.runNative(
          () -> {
            assertThat(Cublas.cublasSetPointerMode_v2(handle, Cublas.CUBLAS_POINTER_MODE_DEVICE()))
                .isZero();
            assertThat(Cublas.cublasDscal_v2(handle, 2, three.address(), x.address(), 1)).isZero();
          },
          x,
          three);
      assertThat(first.blas().asum(x)).isEqualTo(18);
    }
    // The next stream takes over the queue and its handles.
    try (DeviceStream second = device.newStream();
        Arena arena = Arena.ofConfined()) {
      MemorySegment handle = second.blas().nativeHandle();
      MemorySegment two = arena.allocateFrom(JAVA_DOUBLE, 2);
      second.runNative(
          () -> assertThat(Cublas.cublasDscal_v2(handle, 2, two, x.address(), 1)).isZero(), x);
      second.blas().scal(three, x);
      assertThat(second.download(x)).containsExactly(36, 72);
    }
  }
}
