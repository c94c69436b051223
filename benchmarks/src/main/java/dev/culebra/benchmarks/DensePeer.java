package dev.culebra.benchmarks;

import dev.culebra.BF16;
import dev.culebra.C64;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Symmetric;
import dev.culebra.linalg.Cholesky;
import dev.culebra.linalg.DenseFactors;
import dev.culebra.linalg.Linalg;
import dev.culebra.primitives.Expr;
import java.util.List;
import java.util.function.Function;

/**
 * Dense factorisations, transforms and what is built on them. The inputs follow {@code dense.py}.
 */
final class DensePeer extends ArrayPeer {
  private static final long POINTS = 1 << 24;
  private static final double SHIFT = 150;

  private final Linalg linalg = stream.linalg();

  DensePeer() {
    super(Peers.GPU);
  }

  @Override
  public Work open(List<String> name) {
    int order = name.size() > 1 ? CulebraPeer.size(name) : 0;
    return switch (name.getFirst()) {
      case "cholesky" -> factor(symmetric(order, SHIFT), linalg::cholesky);
      case "lu" -> factor(symmetric(order, 0), linalg::lu);
      case "qr" -> factor(symmetric(order, 0), linalg::qr);
      case "eigh" -> eigh(order);
      case "svd" -> svd(order);
      case "fft" -> fft(false);
      case "ifft" -> fft(true);
      case "ridge" -> ridge(order);
      case "network" -> network();
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private DeviceMatrix<F64> symmetric(int order, double shift) {
    DeviceMatrix<F64> a = reals(F64.TYPE, 1, 0, 1, order, order).asMatrix();
    p.evaluate(Expr.of(a).plus(Expr.of(a.transposed())), a);
    p.evaluate(Expr.of(a.diagonal()).plus(shift), a.diagonal());
    return a;
  }

  private Work factor(DeviceMatrix<F64> a, Function<DeviceMatrix<F64>, DenseFactors<F64>> routine) {
    return Peer.work(
        Peer.loop(() -> routine.apply(a).close()),
        stream::synchronize,
        () -> routine.apply(a).determinant(stream).logAbs());
  }

  private Work eigh(int order) {
    DeviceMatrix<F64> a = symmetric(order, 0);
    DeviceMatrix<F64> vectors = stream.allocateArray(F64.TYPE, order, order).asMatrix();
    DeviceBuffer<F64> values = stream.allocate(F64.TYPE, order);
    return repeat(() -> linalg.eigh(a, values, vectors), values.asArray());
  }

  private Work svd(int order) {
    DeviceMatrix<F64> a = reals(F64.TYPE, 1, 0, 1, order, order).asMatrix();
    DeviceMatrix<F64> u = stream.allocateArray(F64.TYPE, order, order).asMatrix();
    DeviceMatrix<F64> vh = stream.allocateArray(F64.TYPE, order, order).asMatrix();
    DeviceBuffer<F64> values = stream.allocate(F64.TYPE, order);
    return repeat(() -> linalg.svd(a, u, values, vh), values.asArray());
  }

  private Work fft(boolean inverse) {
    DeviceBuffer<C64> in = stream.allocate(C64.TYPE, POINTS);
    DeviceBuffer<C64> out = stream.allocate(C64.TYPE, POINTS);
    stream.copy(reals(F32.TYPE, 1, 0, 4096, 2 * POINTS), in.reinterpret(F32.TYPE));
    return repeat(
        inverse ? () -> stream.fft().inverse(in, out) : () -> stream.fft().forward(in, out),
        out.reinterpret(F32.TYPE).asArray());
  }

  private Work ridge(int features) {
    DeviceMatrix<F32> x = reals(F32.TYPE, 1, 0, 1, 100_000, features).asMatrix();
    DeviceVector<F32> y = reals(F32.TYPE, 1 << 29, 0, 300, 100_000).asVector();
    DeviceMatrix<F32> gram = stream.allocateArray(F32.TYPE, features, features).asMatrix();
    DeviceBuffer<F32> weights = stream.allocate(F32.TYPE, features);
    Expr<F32> penalised = Expr.of(gram.diagonal()).plus(1);
    return repeat(
        () -> {
          stream.blas().syrk(1, x.transposed(), 0, Symmetric.of(gram, Fill.LOWER));
          p.evaluate(penalised, gram.diagonal());
          stream.blas().gemv(1, x.transposed(), y, 0, weights);
          try (Cholesky<F32> factors = linalg.cholesky(gram)) {
            factors.solve(stream, weights, weights);
          }
        },
        weights.asArray());
  }

  private Expr<F32> halves(int seed, double reach, long... shape) {
    return Expr.of(p.evaluateRounded(reals(F32.TYPE, seed, 0, reach, shape), BF16.TYPE), F32.TYPE);
  }

  private Work network() {
    Expr<F32> x = halves(1, 1, 16_384, 1024);
    Expr<F32> hidden =
        x.matmul(halves(1 << 26, 0.05, 4096, 1024).transposed()).plus(halves(2, 1, 4096)).max(0);
    Expr<F32> y =
        hidden
            .roundedTo(BF16.TYPE)
            .matmul(halves(1 << 27, 0.05, 1024, 4096).transposed())
            .plus(halves(3, 1, 1024));
    DeviceArray<BF16> out = stream.allocateArray(BF16.TYPE, 16_384, 1024);
    return repeat(() -> p.evaluateRounded(y, out), out);
  }
}
