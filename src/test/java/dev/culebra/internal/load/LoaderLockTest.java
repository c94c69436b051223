package dev.culebra.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.hip.HiprtcTable;
import dev.culebra.testing.CCompiler;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag(Simulator.TAG)
class LoaderLockTest {
  @Test
  void noLibraryOpensWhileRocmCompiles(@TempDir Path folder) throws Exception {
    assumeTrue(Simulator.isChosen() && DeviceTest.DEVICE_ID.equals("hip:0"), "needs simulated-hip");
    Path library = CCompiler.library(folder.resolve("libnew.so"), "");
    var compiler = new RuntimeCompiler(new HiprtcTable());
    long before = Simulator.call("compilations_begun");
    var code =
        CompletableFuture.runAsync(
            () -> compiler.compile("k", "__global__ void k() {}", "gfx90a", List.of(), List.of()));
    while (Simulator.call("compilations_begun") == before && !code.isDone()) {
      Thread.sleep(1);
    }
    SharedObject.open(library.toString());
    long ended = Simulator.call("compilations_ended");
    code.join();
    assertThat(ended).isEqualTo(before + 1);
  }
}
