package dev.culebra.benchmarks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A model problem, named as "poisson2d:3000" is. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Model(String kind, int size, HostCsr<F64> a, double[] b, double tolerance) {
  private static @Nullable Model last;

  /** It keeps the last one, which the next row often shares. */
  static Model named(String name) {
    String kind = name.substring(0, name.indexOf(':'));
    int size = Integer.parseInt(name.substring(kind.length() + 1));
    if (last == null || !last.kind.equals(kind) || last.size != size) {
      last = build(kind, size);
    }
    return last;
  }

  private static Model build(String kind, int size) {
    HostCsr<F64> a =
        switch (kind) {
          case "poisson2d" -> Grids.poisson(2, size);
          case "poisson3d" -> Grids.poisson(3, size);
          case "convection" -> Grids.convection(size);
          case "inclusions" -> Grids.inclusions(size);
          case "beam" -> Grids.beam(size);
          case "anisotropy0" -> Grids.anisotropy(size, 0);
          case "anisotropy22" -> Grids.anisotropy(size, 22.5);
          case "anisotropy45" -> Grids.anisotropy(size, 45);
          case "tetrahedra" -> new Tetrahedra(size).diffusion(0);
          case "units" -> new Tetrahedra(size).diffusion(1);
          case "elastic" -> new Tetrahedra(size).elasticity();
          case "resistors" -> Networks.resistors(size);
          case "powerlaw" -> Networks.powerLaw(size, 5, 0, false);
          case "floating" -> Networks.powerLaw(size, 1.5, 3, false);
          case "grounded" -> Networks.powerLaw(size, 1.5, 3, true);
          default -> throw new IllegalArgumentException("no such problem: " + kind);
        };
    double[] b = new double[a.rows()];
    double[] noise = new Random(3).doubles(b.length, -1, 1).toArray();
    Arrays.parallelSetAll(
        b,
        row ->
            switch (kind) {
              case "inclusions" -> 1;
              case "beam", "elastic" -> row % 3 == 2 ? -1 : 0;
              case "poisson2d", "poisson3d", "convection" ->
                  Arrays.stream(a.values(), a.rowOffsets()[row], a.rowOffsets()[row + 1]).sum();
              case "tetrahedra", "units" -> noise[row] * Math.sqrt(diagonal(a, row));
              // A floating network needs currents that sum to 0.
              default -> noise[row] - noise[(row + b.length / 2) % b.length];
            });
    return new Model(
        kind, size, a, b, kind.equals("inclusions") || kind.equals("beam") ? 1e-6 : 1e-8);
  }

  private static double diagonal(HostCsr<F64> a, int row) {
    return a.values()[
        Arrays.binarySearch(a.columns(), a.rowOffsets()[row], a.rowOffsets()[row + 1], row)];
  }

  /** {@return an elastic body's six rigid motions, row by row, or else nothing} */
  double[] rigidMotions() {
    return switch (kind) {
      case "beam" -> Grids.rigidMotions(size);
      case "elastic" -> new Tetrahedra(size).rigidMotions();
      default -> new double[0];
    };
  }

  /**
   * Writes the order, the entries and the tolerance as doubles, and then b, the values, the offsets
   * and the columns.
   */
  void write(Path file) {
    List<MemorySegment> parts =
        List.of(
            MemorySegment.ofArray(new double[] {a.rows(), a.nnz(), tolerance}),
            MemorySegment.ofArray(b),
            MemorySegment.ofArray(a.values()),
            MemorySegment.ofArray(a.rowOffsets()),
            MemorySegment.ofArray(a.columns()));
    try (FileChannel channel = FileChannel.open(file, CREATE, TRUNCATE_EXISTING, READ, WRITE);
        Arena arena = Arena.ofConfined()) {
      for (MemorySegment part : parts) {
        channel
            .map(FileChannel.MapMode.READ_WRITE, channel.size(), part.byteSize(), arena)
            .copyFrom(part);
      }
      file.toFile().deleteOnExit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
