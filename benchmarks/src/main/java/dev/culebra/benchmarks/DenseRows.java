package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.Peers.Kind.CPP;
import static dev.culebra.benchmarks.Peers.Kind.CUPY;
import static dev.culebra.benchmarks.Peers.Kind.DENSE;
import static dev.culebra.benchmarks.Peers.Kind.JAX;
import static dev.culebra.benchmarks.Peers.Kind.TORCH;

import java.util.stream.Stream;

/** The rows of dense factorisations and transforms. */
final class DenseRows {
  private DenseRows() {}

  static Stream<Row> all() {
    return Stream.of(
        factorisation("Cholesky", "cholesky").timed(10, 9, 2),
        factorisation("LU", "lu").timed(2, 9, 2),
        factorisation("QR", "qr").timed(1, 9, 2),
        factorisation("eigh", "eigh").timed(1, 5, 1),
        row("SVD of order 2,048", "svd", "2048").against(CUPY, TORCH, JAX).timed(1, 3, 1),
        transform("FFT of 2²⁴ complex floats", "fft"),
        transform("its inverse", "ifft"),
        row("ridge regression, 100,000 × 4,096 floats", "ridge", "4096")
            .against(TORCH)
            .agreeingTo(1e-4)
            .timed(1, 5, 2),
        row("bfloat16 network: 16,384 × 1,024, to 4,096, to 1,024", "network")
            .against(TORCH)
            .agreeingTo(1e-3)
            .timed(20, 9, 20));
  }

  private static Row row(String title, String... work) {
    return new Row("dense-" + work[0], title, DENSE, work);
  }

  private static Row factorisation(String title, String work) {
    return row(title + " of order 4,096", work, "4096")
        .against(CPP, CUPY, TORCH)
        .rehearsed(300, "16");
  }

  private static Row transform(String title, String work) {
    return row(title, work).against(CUPY, TORCH).agreeingTo(1e-5).timed(40, 11, 20);
  }
}
