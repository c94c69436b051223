package dev.culebra.benchmarks;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.PinnedBuffer;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Order;
import dev.culebra.sparse.CsrArrays;
import dev.culebra.sparse.CsrMatrix;
import java.util.List;
import java.util.stream.Stream;

/**
 * Work whose data or order would be slow to take naively. The inputs follow {@code torch_peer.py}.
 */
final class CliffPeer extends ArrayPeer {
  private static final int ROWS = 20_000;
  private static final int COLUMNS = 100_000;
  private static final int LONG_ROW = 30_000;
  private static final int SHORT_ROW = 250;
  private static final int CHUNKS = 16;
  private static final int SIDE = 4096;

  CliffPeer() {
    super(Peers.GPU);
  }

  static Stream<Row> rows() {
    return Stream.of(
        row("long-row", "spmm of 1,024 columns, with one row of 30,000 among rows of 250"),
        row("rising", "top 256 of a rising row of 100 million"),
        row("double-buffers", "16 copies and products, through two buffers on two streams"));
  }

  private static Row row(String work, String title) {
    return new Row("cliffs-" + work, title, Peers.Kind.CLIFFS, work)
        .against(Peers.Kind.TORCH)
        .agreeingTo(1e-5)
        .timed(3, 5, 5);
  }

  @Override
  public Work open(List<String> name) {
    return switch (name.getFirst()) {
      case "long-row" -> longRow();
      case "rising" -> rising();
      case "double-buffers" -> doubleBuffers();
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private Work longRow() {
    long count = LONG_ROW + (ROWS - 1L) * SHORT_ROW;
    int gap = COLUMNS / SHORT_ROW;
    Expr<I32> row = Expr.index(0, ROWS + 1).cast(I32.TYPE);
    Expr<I32> at = Expr.index(0, count).cast(I32.TYPE);
    Expr<I32> offsets = row.equalTo(0).select(0, row.minus(1).times(SHORT_ROW).plus(LONG_ROW));
    Expr<I32> scattered =
        at.remainder(SHORT_ROW)
            .times(gap)
            .plus(noise(2, count).shiftRightUnsigned(1).remainder(gap));
    CsrMatrix<F32> a =
        stream
            .sparse()
            .matrix(
                new CsrArrays<>(
                    ROWS,
                    COLUMNS,
                    p.evaluate(offsets).asBuffer(),
                    p.evaluate(at.lessThan(LONG_ROW).select(at.times(3), scattered)).asBuffer(),
                    reals(F32.TYPE, 3, 0, 1, count).asBuffer()));
    DeviceMatrix<F32> b = reals(F32.TYPE, 1, 0, 1, COLUMNS, 1024).asMatrix();
    DeviceMatrix<F32> c = stream.allocateArray(F32.TYPE, ROWS, 1024).asMatrix();
    return repeat(() -> stream.sparse().spmm(1, a, b, 0, c), c);
  }

  private Work rising() {
    Expr<I32> x = Expr.of(p.evaluate(Expr.index(0, Data.KEYS).cast(I32.TYPE)));
    DeviceBuffer<I32> values = stream.allocate(I32.TYPE, 256);
    DeviceBuffer<I64> indices = stream.allocate(I64.TYPE, 256);
    return repeat(() -> p.topK(x, 256, Order.DESCENDING, values, indices), values);
  }

  private Work doubleBuffers() {
    DeviceStream copies = stream.device().newStream();
    List<DeviceBuffer<F32>> buffers =
        Stream.generate(() -> reals(F32.TYPE, 1, 0, 1, SIDE * SIDE).asBuffer()).limit(2).toList();
    PinnedBuffer<F32> source = stream.allocatePinned(F32.TYPE, SIDE * SIDE);
    var _ = stream.copyAsync(buffers.getFirst(), source);
    DeviceMatrix<F32> b = reals(F32.TYPE, 1 << 26, 0, 1, SIDE, 1792).asMatrix();
    DeviceMatrix<F32> out = stream.allocateArray(F32.TYPE, SIDE, 1792).asMatrix();
    return repeat(
        () -> {
          for (int i = 0; i < CHUNKS; i++) {
            var _ = copies.copyAsync(source, buffers.get(i % 2));
            stream.blas().gemm(1, buffers.get(i % 2).asRowMajor(SIDE, SIDE), b, 0, out);
          }
        },
        out);
  }
}
