package dev.culebra.internal.fft;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.fft.spi.Transform;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Values;

/**
 * Where a real array's last axis has frequency 0 or n / 2, the rest of its spectrum is Hermitian.
 * NumPy drops whatever breaks that, and the vendors leave the result undefined.
 */
public final class HalfSpectra {
  private HalfSpectra() {}

  /** Keeps the Hermitian part of those planes of a packed batch of spectra. */
  public static void symmetrise(Job job, Transform transform, long address) {
    long[] shape = transform.spectrum();
    long rows = Shapes.fromEnd(shape, 2);
    long cols = Shapes.fromEnd(shape, 1);
    long planes = 2 - transform.lengths().getLast() % 2;
    Values all = new Values(address, transform.precision());
    job.run(
        transform.batch() * rows * cols * planes,
        new Symmetrise(all, rows, cols, Shapes.fromEnd(shape, 0), planes));
  }

  @Cpp(
      """
      index_t line = i / planes, at = i % planes * (length - 1);
      index_t col = line % cols, row = line / cols % rows;
      index_t mirror = line + ((rows - row) % rows - row) * cols + (cols - col) % cols - col;
      if (line <= mirror) {
        scalar_t mean = (real_t)0.5 * all[line * length + at] + (real_t)0.5 * conjugate(all[mirror * length + at]);
        if (line == mirror) mean = make_scalar(real_part(all[line * length + at]));
        all[mirror * length + at] = conjugate(mean);
        all[line * length + at] = mean;
      }
      """)
  private record Symmetrise(Values all, long rows, long cols, long length, long planes)
      implements Step {
    @Override
    public void at(long i) {
      long line = i / planes;
      long at = i % planes * (length - 1);
      long col = line % cols;
      long row = line / cols % rows;
      long mirror = line + ((rows - row) % rows - row) * cols + (cols - col) % cols - col;
      if (line <= mirror) {
        Num own = all.get(line * length + at);
        Num half = Num.real(0.5);
        Num mean =
            line == mirror
                ? Num.real(own.re())
                : half.times(own).plus(half.times(all.get(mirror * length + at).conjugate()));
        all.set(mirror * length + at, mean.conjugate());
        all.set(line * length + at, mean);
      }
    }
  }
}
