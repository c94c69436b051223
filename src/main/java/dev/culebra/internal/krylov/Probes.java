package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** What a {@link Balance} does to vectors of any precision. */
final class Probes {
  private Probes() {}

  /** Sets {@code target} to x, with each element times a random number from -1 to 1. */
  static void shake(DeviceStream stream, DeviceVector<?> x, int draw, DeviceVector<?> target) {
    try (Job job = Job.queued(stream, x.type())) {
      Strided from = Strided.read(job.call(), x);
      Strided to = Strided.write(job.call(), target);
      Scramble.fill(job, to, draw);
      job.run(to.length(), new Multiply(from, to));
    }
  }

  @Cpp("to.set(i, 0, real_part(to.get(i, 0)) * from.get(i, 0));\n")
  private record Multiply(Strided from, Strided to) implements Step {
    @Override
    public void at(long i) {
      to.set(i, 0, to.get(i, 0).times(from.get(i, 0)));
    }
  }

  /** Zeroes each element that is at most {@code factor} times its scale. */
  static void dropSmall(
      DeviceStream stream, DeviceVector<?> vector, double factor, DeviceBuffer<F64> scales) {
    try (Job job = Job.queued(stream, vector.type())) {
      Values by = Strided.read(job.call(), scales).values();
      job.run(vector.length(), new DropSmall(Strided.write(job.call(), vector), factor, by));
    }
  }

  @Cpp(
      "if (size_of(vector.get(i, 0)) <= factor * ((const double*)scales.address)[i]) vector.set(i, 0, make_scalar(0));\n")
  private record DropSmall(Strided vector, double factor, Values scales) implements Step {
    @Override
    public void at(long i) {
      if (vector.get(i, 0).abs() <= factor * scales.part(i)) {
        vector.set(i, 0, Num.ZERO);
      }
    }
  }

  static void divide(DeviceStream stream, DeviceVector<?> vector, DeviceBuffer<F64> divisors) {
    try (Job job = Job.queued(stream, vector.type())) {
      Values by = Strided.read(job.call(), divisors).values();
      job.run(vector.length(), new Divide(Strided.write(job.call(), vector), by));
    }
  }

  @Cpp("vector.set(i, 0, (real_t)(1 / ((const double*)divisors.address)[i]) * vector.get(i, 0));\n")
  private record Divide(Strided vector, Values divisors) implements Step {
    @Override
    public void at(long i) {
      vector.set(i, 0, Num.real(1 / divisors.part(i)).times(vector.get(i, 0)));
    }
  }
}
