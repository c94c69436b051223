package dev.culebra.benchmarks;

import dev.culebra.DeviceArray;
import dev.culebra.F64;
import dev.culebra.Scope;
import dev.culebra.benchmarks.jobs.Als;
import dev.culebra.benchmarks.jobs.Block;
import dev.culebra.benchmarks.jobs.Cliffs;
import dev.culebra.benchmarks.jobs.Gmm;
import dev.culebra.benchmarks.jobs.Heston;
import dev.culebra.benchmarks.jobs.Job;
import dev.culebra.benchmarks.jobs.Join;
import dev.culebra.benchmarks.jobs.Kalman;
import dev.culebra.benchmarks.jobs.Mlp;
import dev.culebra.benchmarks.jobs.NBody;
import dev.culebra.benchmarks.jobs.Panel;
import dev.culebra.benchmarks.jobs.Search;
import dev.culebra.benchmarks.jobs.Stencil;
import dev.culebra.primitives.Expr;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The jobs of {@code dev.culebra.benchmarks.jobs}, each named with its form and its folder. */
final class JobPeer extends ArrayPeer {
  JobPeer(String deviceId) {
    super(deviceId);
  }

  private static Job make(String name, Job.Place place) throws IOException {
    return switch (name) {
      case "als" -> new Als(place);
      case "block" -> new Block(place);
      case "cliffs" -> new Cliffs(place);
      case "gmm" -> new Gmm(place);
      case "heston" -> new Heston(place);
      case "join" -> new Join(place);
      case "kalman" -> new Kalman(place);
      case "mlp" -> new Mlp(place);
      case "nbody" -> new NBody(place);
      case "panel" -> new Panel(place);
      case "search" -> new Search(place);
      case "stencil" -> new Stencil(place);
      default -> throw new IllegalArgumentException("no such job: " + name);
    };
  }

  @Override
  public Work open(List<String> name) {
    try {
      Job job = make(name.get(1), new Job.Place(stream, Path.of(name.get(3))));
      String form = name.get(2);
      return Peer.work(
          Peer.loop(() -> run(job, form, _ -> 0)),
          stream::synchronize,
          () -> run(job, form, this::magnitude));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private double run(Job job, String form, ToDoubleFunction<DeviceArray<?>> digest) {
    try (Scope _ = stream.scope()) {
      return job.run(form).stream().mapToDouble(digest).sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@code magnitude} in {@code torch_jobs.py}. */
  private double magnitude(DeviceArray<?> result) {
    Expr<F64> size = Expr.of(result, F64.TYPE).abs();
    return p.sum(size.isFinite().select(size, 0)).doubleValue();
  }
}
