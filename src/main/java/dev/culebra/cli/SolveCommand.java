package dev.culebra.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.internal.file.WholeFile;
import dev.culebra.io.MatrixMarket;
import dev.culebra.io.MatrixMarket.Field;
import dev.culebra.io.MatrixMarket.Format;
import dev.culebra.io.MatrixMarket.Symmetry;
import dev.culebra.io.Npy;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "solve", sortOptions = false, description = "Solve Ax = b, starting from x = 0.")
final class SolveCommand extends Reporting implements Callable<Integer> {
  @Mixin SolveOptions options = new SolveOptions();

  @Override
  public Integer call() {
    options.check();
    var phases = new Phases(err());
    try (Device device = phases.run("open", () -> Device.open(options.device));
        DeviceStream stream = device.newStream()) {
      LinearSystem<?> system =
          phases.run(
              "read",
              () ->
                  LinearSystem.load(
                      options.source, options.rhs, options.method == SolveOptions.Method.LSQR));
      DeviceSystem<?> onDevice =
          phases.run("upload", () -> new DeviceSystem<>(system, options, stream, phases));
      Outcome outcome = onDevice.solve();
      report(
          toJson(device, system, onDevice, outcome).put("seconds", phases.toJson()),
          toLines(device, system, onDevice, outcome, phases));
      if (options.out != null && outcome.failure() == null) {
        writeSolution(stream, options.out, system, onDevice.solution);
      }
      if (options.plot != null) {
        writePlot(options.plot, device, onDevice);
      }
      if (outcome.warning() != null) {
        err().println("culebra: warning: " + outcome.warning());
      }
      if (!outcome.converged()) {
        err()
            .println(
                "culebra: not solved"
                    + (onDevice.attempts.size() > 1 ? "; the best attempt was " : " by ")
                    + outcome);
      }
      return outcome.converged() ? 0 : Main.NOT_SOLVED;
    }
  }

  private Json toJson(
      Device device, LinearSystem<?> system, DeviceSystem<?> onDevice, Outcome outcome) {
    Json json = outcome.toJson();
    if (system.solvedByOnes()) {
      json.put("error", system.error(onDevice.solution));
    }
    return json.put("device", device.id())
        .put("rows", system.a().rows())
        .put("nnz", system.a().nnz())
        .put("precond_nnz", onDevice.keptEntries())
        .put("attempts", onDevice.attempts.stream().map(Outcome::toJson).toList());
  }

  private List<String> toLines(
      Device device,
      LinearSystem<?> system,
      DeviceSystem<?> onDevice,
      Outcome outcome,
      Phases phases) {
    var lines = new ArrayList<String>();
    lines.add(row("matrix", options.source + ": " + Inputs.describe(system.a())));
    lines.add(row("device", device));
    if (options.prune != null) {
      lines.add(row("pruned", "to " + onDevice.keptEntries() + " entries, for the preconditioner"));
    }
    onDevice.attempts.stream()
        .filter(other -> other != outcome)
        .forEach(other -> lines.add(row("tried", other)));
    lines.add(row("result", outcome));
    if (system.solvedByOnes()) {
      lines.add(
          row(
              "error",
              Reporting.scientific(system.error(onDevice.solution)) + ", the largest |x - 1|"));
    }
    lines.add(row("seconds", phases));
    return lines;
  }

  private static void writeSolution(
      DeviceStream stream, Path file, LinearSystem<?> system, double[] x) {
    Field field = system.a().type().kind().isComplex() ? Field.COMPLEX : Field.REAL;
    try {
      if (Inputs.isNamed(file, ".npy")) {
        Npy.write(stream, stream.upload(MemorySegment.ofArray(x), system.a().type()), file);
      } else {
        MatrixMarket.write(file, system.asColumn(x), Format.ARRAY, field, Symmetry.GENERAL);
      }
    } catch (IOException e) {
      throw new BadInput(file, e);
    }
  }

  private void writePlot(Path file, Device device, DeviceSystem<?> onDevice) {
    List<Plot.Series> series =
        onDevice.attempts.stream()
            .map(
                outcome ->
                    new Plot.Series(
                        outcome.strategy() + ": " + outcome.stop().replace('_', ' '),
                        outcome.history()))
            .toList();
    try {
      String plot = Plot.draw(options.source + " on " + device.id(), series, options.tolerance);
      WholeFile.write(file, out -> out.write(plot.getBytes(UTF_8)));
    } catch (IOException e) {
      throw new BadInput(file, e);
    }
  }
}
