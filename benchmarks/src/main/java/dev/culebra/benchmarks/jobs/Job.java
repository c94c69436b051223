package dev.culebra.benchmarks.jobs;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.Ordered;
import dev.culebra.io.Npy;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** A job whose inputs, which {@code peers/job_data.py} writes, are on the device. */
public abstract class Job {
  final DeviceStream stream;
  final Primitives p;
  private final Path folder;

  /** Where a job runs, and where its files are. */
  public record Place(DeviceStream stream, Path folder) {}

  Job(Place place) {
    stream = place.stream;
    p = stream.primitives();
    folder = place.folder;
  }

  /** {@return the results of one of the job's forms} Their arrays belong to the present scope. */
  public abstract List<? extends DeviceArray<?>> run(String form) throws IOException;

  final Path file(String name) {
    return folder.resolve(name + ".npy");
  }

  final <T extends Element> DeviceArray<T> load(String name, ElementType<T> type) {
    try {
      return Npy.read(stream, file(name), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T extends Ordered> Expr<T> identity(ElementType<T> type, long order) {
    return Expr.index(0, order, order).equalTo(Expr.index(1, order, order)).cast(type);
  }
}
