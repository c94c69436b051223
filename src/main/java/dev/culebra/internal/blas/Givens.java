package dev.culebra.internal.blas;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Values;

/**
 * Makes plane rotations, on every device alike. The vendors' complex {@code rotg} is wrong at far
 * scales, and their {@code rotmg} never returns where a weight becomes 0 or infinite.
 */
public final class Givens {
  private Givens() {}

  /** Replaces a by r, and a real b by BLAS's z, from which the rotation can be recovered. */
  @Cpp(
      """
      double aRe = real_part(a[0]), aIm = imag_part(a[0]), bRe = real_part(b[0]), bIm = imag_part(b[0]);
      double aSize = hypot(aRe, aIm), bSize = hypot(bRe, bIm), size = hypot(aSize, bSize);
      double turnRe = aSize == 0 ? 1 : aRe / aSize, turnIm = aSize == 0 ? 0 : aIm / aSize;
      double c = size == 0 ? 1 : aSize / size, sRe = 0, sIm = 0;
      if (size != 0) {
        sRe = turnRe * (bRe / size) + turnIm * (bIm / size);
        sIm = turnIm * (bRe / size) - turnRe * (bIm / size);
      }
      if (!IS_COMPLEX) {
        if (aSize <= bSize && sRe < 0) c = -c, sRe = -sRe, turnRe = -turnRe;
        b[0] = make_scalar(size == 0 ? 0 : aSize > bSize ? sRe : c == 0 ? 1 : 1 / c);
      }
      a[0] = make_scalar(turnRe * size, turnIm * size);
      *(real_t*)cosine.address = c;
      sine[0] = make_scalar(sRe, sIm);
      """)
  public record MakeRotation(Values a, Values b, Values cosine, Values sine) implements Step {
    @Override
    public void at(long i) {
      double aSize = a.get(0).abs();
      double bSize = b.get(0).abs();
      double size = Math.hypot(aSize, bSize);
      Num turn = aSize == 0 ? Num.ONE : a.get(0).over(Num.real(aSize));
      double c = size == 0 ? 1 : aSize / size;
      Num s = size == 0 ? Num.ZERO : turn.times(b.get(0).conjugate().over(Num.real(size)));
      if (!a.precision().isComplex()) {
        // A real r has the sign of the larger of the two.
        if (aSize <= bSize && s.re() < 0) {
          c = -c;
          s = s.negated();
          turn = turn.negated();
        }
        b.setPart(0, size == 0 ? 0 : aSize > bSize ? s.re() : c == 0 ? 1 : 1 / c);
      }
      a.set(0, Num.real(size).times(turn));
      cosine.setPart(0, c);
      sine.set(0, s);
    }
  }

  /**
   * Updates d1, d2 and x1, and writes a flag and then H, column by column. As in BLAS, the entries
   * that the flag implies are left alone.
   */
  @Cpp(
      """
      double w1 = real_part(d1[0]), w2 = real_part(d2[0]), x = real_part(x1[0]), y = real_part(y1[0]);
      double q1 = w1 * x * x, q2 = w2 * y * y, flag = -1, h11 = 0, h21 = 0, h12 = 0, h22 = 0;
      double u = fabs(q1) > fabs(q2) ? 1 + w2 * y / (w1 * x) * (y / x) : 1 + w1 * x / (w2 * y) * (x / y);
      if (w1 >= 0 && w2 * y == 0) {
        flag = -2, h11 = h22 = 1;
      } else if (w1 >= 0 && fabs(q1) > fabs(q2) && u > 0) {
        flag = 0, h11 = h22 = 1, h21 = -y / x, h12 = w2 * y / (w1 * x);
        w1 /= u, w2 /= u, x *= u;
      } else if (w1 >= 0 && fabs(q1) <= fabs(q2) && q2 >= 0) {
        flag = 1, h21 = -1, h12 = 1, h11 = w1 * x / (w2 * y), h22 = x / y;
        double first = w2 / u;
        w2 = w1 / u, w1 = first, x = y * u;
      } else {
        w1 = w2 = x = 0;
      }
      auto scale_of = [](double w) {
        double scale = 1;
        LOOP while (w != 0 && isfinite(w) && (fabs(w) <= 0x1p-24 || fabs(w) >= 0x1p24)) {
          double step = fabs(w) < 1 ? 0x1p-12 : 0x1p12;
          scale *= step, w = w / step / step;
        }
        return scale;
      };
      double s1 = flag == -2 ? 1 : scale_of(w1), s2 = flag == -2 ? 1 : scale_of(w2);
      d1[0] = make_scalar(w1 / s1 / s1), d2[0] = make_scalar(w2 / s2 / s2), x1[0] = make_scalar(x * s1);
      if (s1 != 1 || s2 != 1) flag = -1;
      h[0] = make_scalar(flag);
      if (fabs(flag) == 1) h[1] = make_scalar(h11 * s1), h[4] = make_scalar(h22 * s2);
      if (flag == 0 || flag == -1) h[2] = make_scalar(h21 * s2), h[3] = make_scalar(h12 * s1);
      """)
  public record MakeModifiedRotation(Values d1, Values d2, Values x1, Values y1, Values h)
      implements Step {
    private record Unscaled(double flag, double w1, double w2, double x, double... h) {}

    @Override
    public void at(long i) {
      Unscaled made = unscaled(d1.part(0), d2.part(0), x1.part(0), y1.part(0));
      double s1 = made.flag == -2 ? 1 : scaleOf(made.w1);
      double s2 = made.flag == -2 ? 1 : scaleOf(made.w2);
      d1.setPart(0, made.w1 / s1 / s1);
      d2.setPart(0, made.w2 / s2 / s2);
      x1.setPart(0, made.x * s1);
      double flag = s1 == 1 && s2 == 1 ? made.flag : -1;
      h.setPart(0, flag);
      for (int entry = 0; entry < made.h.length; entry++) {
        boolean onDiagonal = entry % 3 == 0;
        if (flag == -1 || flag == (onDiagonal ? 1 : 0)) {
          h.setPart(1 + entry, made.h[entry] * (entry % 2 == 0 ? s1 : s2));
        }
      }
    }

    private static Unscaled unscaled(double w1, double w2, double x, double y) {
      double q1 = w1 * x * x;
      double q2 = w2 * y * y;
      if (w1 >= 0 && w2 * y == 0) {
        return new Unscaled(-2, w1, w2, x, 1, 0, 0, 1);
      } else if (w1 >= 0 && Math.abs(q1) > Math.abs(q2)) {
        double h12 = w2 * y / (w1 * x);
        double u = 1 + h12 * (y / x);
        if (u > 0) {
          return new Unscaled(0, w1 / u, w2 / u, x * u, 1, -y / x, h12, 1);
        }
      } else if (w1 >= 0 && q2 >= 0) {
        double h11 = w1 * x / (w2 * y);
        double u = 1 + h11 * (x / y);
        return new Unscaled(1, w2 / u, w1 / u, y * u, h11, -1, 1, x / y);
      }
      // The pair has no real length, and BLAS gives zeros.
      return new Unscaled(-1, 0, 0, 0, 0, 0, 0, 0);
    }

    /** {@return the power of 4096 whose square brings a weight between 2^-24 and 2^24} */
    private static double scaleOf(double weight) {
      double scale = 1;
      double w = Math.abs(weight);
      while (w != 0 && Double.isFinite(w) && (w <= 0x1p-24 || w >= 0x1p24)) {
        double step = w < 1 ? 0x1p-12 : 0x1p12;
        scale *= step;
        w = w / step / step;
      }
      return scale;
    }
  }
}
