package dev.culebra.fft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scope;
import dev.culebra.internal.view.Shapes;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FftTest extends DeviceTest {
  private Fft fft;

  @BeforeEach
  void openFft() {
    assumeNotSimulated();
    fft = stream.fft();
  }

  static List<ElementType<? extends Complex<?>>> precisions() {
    return List.of(C64.TYPE, C128.TYPE);
  }

  /** {@return the sum that defines the transform, along one axis of a row-major array} */
  private static Plain dft(Plain x, long[] shape, int axis, int sign) {
    int n = (int) shape[axis];
    int step = (int) Shapes.packedSteps(shape, 1)[axis];
    ComplexValue[] roots =
        IntStream.range(0, n)
            .mapToObj(
                k ->
                    new ComplexValue(
                        Math.cos(2 * Math.PI * k / n), sign * Math.sin(2 * Math.PI * k / n)))
            .toArray(ComplexValue[]::new);
    return Plain.of(
        x.rows(),
        1,
        (i, _) -> {
          int k = i / step % n;
          ComplexValue sum = Plain.ZERO;
          for (int j = 0; j < n; j++) {
            sum = sum.plus(x.at(i + (j - k) * step, 0).times(roots[j * k % n]));
          }
          return sign > 0 ? sum.times(1.0 / n) : sum;
        });
  }

  private static Plain dft(Plain x, long[] shape, int[] axes, int sign) {
    Plain y = x;
    for (int axis : axes) {
      y = dft(y, shape, axis, sign);
    }
    return y;
  }

  /** {@return the array with another length of one axis, whose new part mirrors the old} */
  private static Plain resized(Plain x, long[] shape, int axis, long length) {
    int step = (int) Shapes.packedSteps(shape, 1)[axis];
    int old = (int) shape[axis];
    int n = (int) length;
    return Plain.of(
        x.rows() / old * n,
        1,
        (i, _) -> {
          int k = i / step % n;
          ComplexValue value =
              x.at((i / step / n * old + (k < old ? k : n - k)) * step + i % step, 0);
          return k < old ? value : value.conjugate();
        });
  }

  private void assertHolds(DeviceArray<?> view, Plain expected, Object what) {
    assertThat(Plain.from(stream, view).distanceTo(expected))
        .as("%s in %s", what, view)
        .isLessThanOrEqualTo(30 * Plain.epsilon(view.type()) * expected.norm());
  }

  /** {@return a view whose axes lie in any order, and may have gaps or run backwards} */
  private <T extends Element> DeviceArray<T> anyView(
      ElementType<T> type, long[] shape, Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
    if (random.nextBoolean()) {
      Collections.shuffle(order, random);
    }
    int spread = random.nextInt(3) == 0 ? random.nextInt(shape.length) : -1;
    long[] stored =
        order.stream().mapToLong(axis -> shape[axis] * (axis == spread ? 2 : 1)).toArray();
    long count = Shapes.count(stored);
    DeviceArray<T> view =
        stream
            .zeros(type, count + 1)
            .slice(random.nextInt(2), count)
            .asArray(stored)
            .permute(IntStream.range(0, shape.length).map(order::indexOf).toArray());
    return spread < 0 ? view : view.slice(spread, 2 * shape[spread] - 1, shape[spread], -2);
  }

  private <T extends Numeric<?>> Plain fillAtRandom(DeviceArray<T> view) {
    Plain x = Plain.random(view.type(), (int) view.count(), 1, view.count());
    stream.copy(x.on(stream, view.type()).asArray(view.shape()), view);
    return x;
  }

  private <R extends Real<R>, T extends Complex<R>> void check(
      ElementType<T> type, long[] shape, int[] axes, Random random) {
    String what = "axes " + Arrays.toString(axes);
    DeviceArray<T> in = anyView(type, shape, random);
    DeviceArray<T> out = anyView(type, shape, random);
    Plain x = fillAtRandom(in);
    fft.forward(in, out, axes);
    assertHolds(out, dft(x, shape, axes, -1), what);
    assertThat(Plain.from(stream, in).distanceTo(x)).isZero();
    fft.inverse(in, in, axes);
    assertHolds(in, dft(x, shape, axes, 1), what);

    int last = axes[axes.length - 1];
    long[] half = Shapes.with(shape, last, shape[last] / 2 + 1);
    DeviceArray<R> signal = anyView(ElementType.realOf(type), shape, random);
    DeviceArray<T> spectrum = anyView(type, half, random);
    Plain real = fillAtRandom(signal);
    fft.forwardReal(signal, spectrum, axes);
    assertHolds(spectrum, resized(dft(real, shape, axes, -1), shape, last, half[last]), what);
    assertThat(Plain.from(stream, signal).distanceTo(real)).isZero();

    // As NumPy defines it, for a spectrum with no symmetry.
    Plain any = fillAtRandom(spectrum);
    fft.inverseReal(spectrum, signal, axes);
    Plain lines =
        resized(dft(any, half, Arrays.copyOf(axes, axes.length - 1), 1), half, last, shape[last]);
    Plain whole = dft(lines, shape, last, 1);
    assertHolds(
        signal,
        Plain.of(whole.rows(), 1, (i, _) -> new ComplexValue(whole.at(i, 0).re(), 0)),
        what);
    assertThat(Plain.from(stream, spectrum).distanceTo(any)).isZero();
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Complex<R>> void everyKindOfLengthMatchesTheSum(
      ElementType<T> type) {
    Random random = new Random(1);
    for (long n : new long[] {1, 2, 3, 4, 6, 8, 15, 31, 37, 64, 74, 121, 360, 1009}) {
      check(type, new long[] {n}, new int[] {0}, random);
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Complex<R>> void anyAxesOfAnyViewMatchTheSum(ElementType<T> type) {
    Random random = new Random(2);
    for (int trial = 0; trial < 40; trial++) {
      long[] shape = random.longs(2 + trial % 4, 1, 7).toArray();
      int[] axes =
          random.ints(0, shape.length).distinct().limit(1 + random.nextInt(shape.length)).toArray();
      try (Scope _ = stream.scope()) {
        check(type, shape, axes, random);
      }
    }
    check(type, new long[] {2, 3, 2, 3, 4}, new int[] {0, 1, 2, 3, 4}, random);
  }

  @Test
  void aLongPrimeLengthFindsATone() {
    int n = 200_003;
    Plain tone =
        Plain.of(
            n,
            1,
            (j, _) ->
                new ComplexValue(
                    Math.cos(2 * Math.PI * (77L * j % n) / n),
                    Math.sin(2 * Math.PI * (77L * j % n) / n)));
    DeviceBuffer<C128> x = tone.on(stream, C128.TYPE);
    fft.forward(x, x);
    assertHolds(x, Plain.of(n, 1, (k, _) -> new ComplexValue(k == 77 ? n : 0, 0)), "a tone");
  }

  @Test
  void matricesMayBeConjugatedAndOperandsMayOverlap() {
    Plain x = Plain.random(C128.TYPE, 4, 6, 1);
    Plain flat = new Plain(24, 1, x.byRows());
    for (Layout layout : Layout.values()) {
      DeviceMatrix<C128> out = layout.next().allocate(stream, C128.TYPE, 4, 6);
      fft.forward(x.on(stream, C128.TYPE, layout), out, -1);
      assertHolds(out, new Plain(4, 6, dft(flat, new long[] {4, 6}, 1, -1).byRows()), layout);
    }
    DeviceBuffer<C128> all = flat.on(stream, C128.TYPE);
    Plain head = Plain.from(stream, all.slice(0, 20));
    fft.forward(all.slice(0, 20), all.slice(4, 20));
    assertHolds(all.slice(4, 20), dft(head, new long[] {20}, 0, -1), "shifted");

    DeviceBuffer<C128> room = stream.upload(new double[] {1, 2, 3, 4, 0, 0}, C128.TYPE);
    fft.forwardReal(room.reinterpret(F64.TYPE).slice(0, 4), room);
    assertThat(stream.download(room))
        .containsExactly(new double[] {10, 0, -2, 2, -2, 0}, within(1e-14));
  }

  @Test
  void aWarmTransformIsCapturedAndOutlivesTheCacheOfPlans() {
    long[] shape = {1009};
    DeviceBuffer<C64> in = stream.zeros(C64.TYPE, shape[0]);
    DeviceBuffer<C64> out = stream.zeros(C64.TYPE, shape[0]);
    fft.inverse(in, out);
    DeviceGraph graph = stream.capture(() -> fft.inverse(in, out));
    for (int n = 2; n < 40; n++) {
      fft.forward(in.slice(0, n), out.slice(0, n));
    }
    Plain x = fillAtRandom(in.asArray());
    graph.launch();
    assertHolds(out, dft(x, shape, 0, 1), "replayed");
    if (device.isGpu()) {
      assertThatThrownBy(
              () -> stream.capture(() -> fft.forward(in.slice(0, 999), out.slice(0, 999))))
          .hasMessageContaining("makes its plan");
    }
  }

  @Test
  void streamsShareAPlan() {
    Plain x = Plain.random(C64.TYPE, 1009, 1, 1);
    Plain expected = dft(x, new long[] {1009}, 0, -1);
    IntStream.range(1, 9)
        .parallel()
        .forEach(
            scale -> {
              try (DeviceStream own = device.newStream()) {
                DeviceBuffer<C64> in = x.times(scale).on(own, C64.TYPE);
                DeviceBuffer<C64> out = own.zeros(C64.TYPE, 1009);
                IntStream.range(0, 10).forEach(_ -> own.fft().forward(in, out));
                assertHolds(out, expected.times(scale), "stream " + scale);
              }
            });
  }

  @Test
  void wrongShapesAreNamedAndAnEmptyBatchIsFine() {
    DeviceArray<F32> signal = stream.allocateArray(F32.TYPE, 3, 8);
    DeviceArray<C64> full = stream.allocateArray(C64.TYPE, 3, 8);
    DeviceArray<C64> none = full.slice(0, 0, 0);
    assertThatThrownBy(() -> fft.forwardReal(signal, full))
        .hasMessageContaining("the shape [3, 5], not C64[3, 8]");
    assertThatThrownBy(() -> fft.forward(full, full, 1, -1)).hasMessageContaining("twice");
    assertThatThrownBy(() -> fft.forward(full, full, 2))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> fft.forward(full, full.at(0, 0).broadcast(3, 8)))
        .hasMessageContaining("broadcast");
    assertThatThrownBy(() -> fft.forward(none, none)).hasMessageContaining("no points");
    fft.forward(none, none, 1);
  }

  /** Signal k is (k, 1), whose transform is (k + 1, k - 1). */
  @Test
  void aLongBatchIsDoneWhole() {
    int count = 140_000;
    assumeWithinLimit(count);
    double[] signals =
        IntStream.range(0, count)
            .asDoubleStream()
            .flatMap(k -> DoubleStream.of(k, 0, 1, 0))
            .toArray();
    DeviceArray<C128> x = stream.upload(signals, C128.TYPE).asArray(count, 2);
    fft.forward(x, x, 1);
    assertArrayEquals(
        IntStream.range(0, count)
            .asDoubleStream()
            .flatMap(k -> DoubleStream.of(k + 1, 0, k - 1, 0))
            .toArray(),
        stream.download(x),
        1e-9);
  }

  /** The rows' spectra are sums of cube roots of 1, and the columns' a sum and a difference. */
  @Test
  void resultsCanBeAllocated() {
    double[] rows = {1, 2, 3, 0, 3, 0};
    double h = Math.sqrt(0.75);
    DeviceArray<C128> half = fft.forwardReal(stream.upload(rows).asArray(2, 3), C128.TYPE, 1);
    assertThat(half.shape()).containsExactly(2, 2);
    assertThat(stream.download(half))
        .containsExactly(new double[] {6, 0, -1.5, h, 3, 0, -1.5, -3 * h}, within(1e-14));
    DeviceArray<C128> both = fft.forward(half, 0);
    assertThat(stream.download(both))
        .containsExactly(new double[] {9, 0, -3, -2 * h, 3, 0, 0, 4 * h}, within(1e-14));
    assertThat(stream.download(fft.inverseReal(fft.inverse(both, 0), 3, -1)))
        .containsExactly(rows, within(1e-14));
    assertThatThrownBy(() -> fft.inverseReal(half, 4)).hasMessageContaining("length 4");
  }
}
