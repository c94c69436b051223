package dev.culebra.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's recipe for NCCL as two processes, which share one GPU. */
class AllReduceTest extends DeviceTest {
  @TempDir Path folder;

  @Test
  void eachRankGetsTheSum() throws Exception {
    assumeTrue(DEVICE_ID.startsWith("cuda") && NativeLibrary.NCCL.available(), "needs NCCL");
    assumeNotSimulated();
    Snippet recipe =
        Snippet.allIn(Project.ROOT.resolve("docs/neighbours.md")).stream()
            .filter(snippet -> snippet.needs().equals("nccl"))
            .findFirst()
            .orElseThrow();
    String main =
        """
        public static void main(String[] args) throws Exception {
          try (Device opened = Device.open(args[0])) {
            device = opened;
            stream = opened.newStream();
            run();
          }
        }}
        """;
    Path program = folder.resolve(recipe.className() + ".java");
    Files.writeString(program, recipe.source().replaceFirst("}$", main));

    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<String> first = threads.submit(() -> run(program, 0));
      Future<String> second = threads.submit(() -> run(program, 1));
      assertThat(List.of(first.get(), second.get()))
          .allSatisfy(printed -> assertThat(printed.lines()).contains("[1.0, 5.0]"));
    }
  }

  private String run(Path program, int rank) throws Exception {
    ProcessBuilder child =
        Command.java(
            "-Drank=" + rank, "-Dranks=2", "-Dmeeting=" + folder, program.toString(), DEVICE_ID);
    // NCCL refuses two ranks on one GPU, unless it takes them for two machines.
    child.environment().put("NCCL_HOSTID", "rank" + rank);
    child.environment().put("NCCL_SOCKET_IFNAME", "lo");
    return Command.run(child).succeeded();
  }
}
