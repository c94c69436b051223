package dev.culebra.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.CompilationException;
import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.toolchain.Compiler;
import dev.culebra.internal.toolchain.Toolchain;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Compiles a user's kernel with hipcc, since rocPRIM's headers hold host code that hipRTC refuses.
 */
final class HipccKernel {
  private static final Pattern INCLUDE =
      Pattern.compile("#\\s*include\\s*[<\"](?:rocprim|hipcub)/");
  private static final Pattern SYMBOL = Pattern.compile("culebra_kernel:\\s+\\.quad\\s+(\\S+)");

  private HipccKernel() {}

  public static boolean isNeeded(String source, String architecture) {
    return Toolchain.of(architecture) == Toolchain.HIPCC && INCLUDE.matcher(source).find();
  }

  public static RuntimeCompiler.Code compile(
      String source, String name, String architecture, List<String> options) {
    Compiler compiler = Toolchain.HIPCC.require(name + ", which includes rocPRIM,");
    // The pointer instantiates a template, and shows its symbol in the assembly.
    String whole = source + "\nextern \"C\" { __device__ auto* culebra_kernel = &" + name + "; }\n";
    List<String> all =
        new ArrayList<>(
            List.of(
                "-std=c++17",
                "--include=hip/hip_runtime.h",
                "--offload-arch=" + architecture,
                "--cuda-device-only",
                "--no-gpu-bundle-output",
                "-c"));
    all.addAll(options);
    byte[] image = compiler.translate(name, whole, all);
    all.add("-S");
    Matcher symbol = SYMBOL.matcher(new String(compiler.translate(name, whole, all), UTF_8));
    if (!symbol.find()) {
      throw new CompilationException(name, "it is not a kernel");
    }
    return new RuntimeCompiler.Code(image, List.of(symbol.group(1)));
  }
}
