package dev.culebra.internal.fft.host;

import java.util.Arrays;

/**
 * The forward transform of one length, on real and imaginary parts that alternate. Small factors go
 * by Stockham's passes. A length with a large prime factor becomes a convolution of a power of two,
 * by Bluestein's method. It is immutable.
 */
abstract sealed class Fourier {
  private static final int LARGEST_RADIX = 31;

  final int n;

  private Fourier(int n) {
    this.n = n;
  }

  static Fourier of(int n) {
    return hasSmallFactors(n) ? new Stockham(n) : new Bluestein(n);
  }

  /** {@return the size of a length's tables} */
  static long byteSize(int n) {
    return 2L * Double.BYTES * (hasSmallFactors(n) ? n : n + 2L * paddedLength(n));
  }

  private static int paddedLength(int n) {
    return 2 * Integer.highestOneBit(2 * n - 1);
  }

  private static boolean hasSmallFactors(int n) {
    int rest = n;
    for (int radix = 2; radix <= LARGEST_RADIX; radix++) {
      while (rest % radix == 0) {
        rest /= radix;
      }
    }
    return rest == 1;
  }

  /** {@return the length of the two arrays that {@link #forward} needs} */
  abstract int room();

  /** {@return whichever of the two arrays the spectrum of x ends in} */
  abstract double[] forward(double[] x, double[] spare);

  /** Stores exp(-2 pi i k / n) as number {@code at}. */
  private static void setRoot(double[] roots, int at, long k, long n) {
    double angle = -2 * Math.PI * (double) (2 * k > n ? k - n : k) / (double) n;
    roots[2 * at] = Math.cos(angle);
    roots[2 * at + 1] = Math.sin(angle);
  }

  /** Stores (re + i im) times number {@code k} of the factors as number {@code at}. */
  private static void setProduct(
      double[] y, int at, double re, double im, double[] factors, int k) {
    y[2 * at] = re * factors[2 * k] - im * factors[2 * k + 1];
    y[2 * at + 1] = re * factors[2 * k + 1] + im * factors[2 * k];
  }

  private static final class Stockham extends Fourier {

    private final double[] roots;

    Stockham(int n) {
      super(n);
      this.roots = new double[2 * n];
      for (int k = 0; k < n; k++) {
        setRoot(roots, k, k, n);
      }
    }

    @Override
    int room() {
      return 2 * n;
    }

    @Override
    double[] forward(double[] x, double[] spare) {
      double[] from = x;
      double[] to = spare;
      for (int done = 1; done < n; ) {
        int radix = n / done % 4 == 0 ? 4 : 2;
        while (n / done % radix != 0) {
          radix++;
        }
        if (radix == 4) {
          passOfFour(from, to, done);
        } else {
          pass(from, to, done, radix);
        }
        done *= radix;
        double[] written = to;
        to = from;
        from = written;
      }
      return from;
    }

    /** Splits each of {@code done} interleaved transforms into {@code radix} shorter ones. */
    private void pass(double[] x, double[] y, int done, int radix) {
      int gap = n / radix;
      for (int first = 0; first < gap; first += done) {
        for (int k = 0; k < radix; k++) {
          for (int q = 0; q < done; q++) {
            double re = x[2 * (first + q)];
            double im = x[2 * (first + q) + 1];
            for (int j = 1, root = 0; j < radix; j++) {
              root += root + k * gap < n ? k * gap : k * gap - n;
              int at = 2 * (first + q + j * gap);
              re += x[at] * roots[2 * root] - x[at + 1] * roots[2 * root + 1];
              im += x[at] * roots[2 * root + 1] + x[at + 1] * roots[2 * root];
            }
            setProduct(y, radix * first + k * done + q, re, im, roots, first * k);
          }
        }
      }
    }

    private void passOfFour(double[] x, double[] y, int done) {
      int gap = n / 4;
      for (int first = 0; first < gap; first += done) {
        for (int q = 0; q < done; q++) {
          int a = 2 * (first + q);
          int b = a + 2 * gap;
          int c = b + 2 * gap;
          int d = c + 2 * gap;
          double evenRe = x[a] + x[c];
          double evenIm = x[a + 1] + x[c + 1];
          double oddRe = x[b] + x[d];
          double oddIm = x[b + 1] + x[d + 1];
          double lessRe = x[a] - x[c];
          double lessIm = x[a + 1] - x[c + 1];
          double turnedRe = x[b + 1] - x[d + 1];
          double turnedIm = x[d] - x[b];
          int at = 4 * first + q;
          y[2 * at] = evenRe + oddRe;
          y[2 * at + 1] = evenIm + oddIm;
          setProduct(y, at + done, lessRe + turnedRe, lessIm + turnedIm, roots, first);
          setProduct(y, at + 2 * done, evenRe - oddRe, evenIm - oddIm, roots, 2 * first);
          setProduct(y, at + 3 * done, lessRe - turnedRe, lessIm - turnedIm, roots, 3 * first);
        }
      }
    }
  }

  private static final class Bluestein extends Fourier {

    private final Stockham padded;

    /** exp(-pi i k k / n). */
    private final double[] chirp;

    /** The spectrum of the chirp's conjugate, over the padded length. */
    private final double[] filter;

    Bluestein(int n) {
      super(n);
      this.padded = new Stockham(paddedLength(n));
      this.chirp = new double[2 * n];
      double[] wrapped = new double[room()];
      for (int k = 0; k < n; k++) {
        setRoot(chirp, k, (long) k * k % (2L * n), 2L * n);
        for (int at : new int[] {k, (padded.n - k) % padded.n}) {
          wrapped[2 * at] = chirp[2 * k] / padded.n;
          wrapped[2 * at + 1] = -chirp[2 * k + 1] / padded.n;
        }
      }
      this.filter = padded.forward(wrapped, new double[room()]);
    }

    @Override
    int room() {
      return padded.room();
    }

    @Override
    double[] forward(double[] x, double[] spare) {
      for (int k = 0; k < n; k++) {
        setProduct(x, k, x[2 * k], x[2 * k + 1], chirp, k);
      }
      Arrays.fill(x, 2 * n, room(), 0);
      double[] y = padded.forward(x, spare);
      // The inverse is the forward transform between two conjugations.
      for (int k = 0; k < padded.n; k++) {
        setProduct(y, k, y[2 * k], y[2 * k + 1], filter, k);
        y[2 * k + 1] = -y[2 * k + 1];
      }
      double[] z = padded.forward(y, y == x ? spare : x);
      for (int k = 0; k < n; k++) {
        setProduct(z, k, z[2 * k], -z[2 * k + 1], chirp, k);
      }
      return z;
    }
  }
}
