package dev.culebra.internal.primitives;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.primitives.gpu.PortableSource;
import dev.culebra.internal.primitives.gpu.PrebuiltJar;
import dev.culebra.internal.primitives.gpu.TunedPrimitives;
import dev.culebra.internal.primitives.host.HostPrimitives;
import dev.culebra.internal.primitives.spi.PrimitiveBackend;
import dev.culebra.internal.step.StepSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The declaration of the primitives. */
public final class PrimitiveFamily {
  public static final Family<Function<Call, PrimitiveBackend>> BACKEND =
      Family.of(
          host -> call -> new HostPrimitives(call, host),
          gpu -> call -> new TunedPrimitives(call, gpu),
          () ->
              Stream.concat(
                      PortableSource.samples().stream(),
                      StepSource.declaredIn(HashTable.class).stream())
                  .toList());

  private PrimitiveFamily() {}

  public static PrimitiveBackend on(Call call) {
    return BACKEND.on(call).apply(call);
  }

  /** Builds a jar of what a run left in {@code recorded}, or else of the common instantiations. */
  public static void prebuild(@Nullable Path recorded, List<String> architectures, Path jar)
      throws IOException {
    if (recorded == null) {
      PrebuiltJar.buildCommon(architectures, jar);
    } else {
      PrebuiltJar.buildRecorded(recorded, architectures, jar);
    }
  }
}
