package dev.culebra.internal.step;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Launch;
import java.util.List;
import java.util.stream.Stream;

/**
 * A file of kernels that take one record, whose struct is generated as a step's is. It is for work
 * in which a block's threads cooperate.
 */
public record RecordKernels(String name, Class<?> argument, Precision precision, String defines)
    implements KernelSource {
  public static List<KernelSource> all(String name, Class<?> argument) {
    return Stream.of(Precision.values())
        .<KernelSource>map(precision -> new RecordKernels(name, argument, precision, ""))
        .toList();
  }

  public static Launch launch(Job job, String file, String kernel, Record argument) {
    return new RecordKernels(file, argument.getClass(), job.precision(), "")
        .launch(job, kernel, argument);
  }

  public Launch launch(Job job, String kernel, Record value) {
    return ((GpuStream) job.call().backend())
        .launch(job.call(), this, kernel)
        .words(StepSource.flatten(value));
  }

  @Override
  public String text() {
    return StepSource.declarations(argument, precision) + defines + KernelSource.file(name);
  }
}
