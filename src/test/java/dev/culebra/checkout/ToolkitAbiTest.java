package dev.culebra.checkout;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.internal.load.Install;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import dev.culebra.testing.CCompiler;
import dev.culebra.testing.Command;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the bindings against one real toolkit's libraries and headers, with no GPU. {@code
 * scripts/check-toolkits} runs it for each supported version.
 */
@EnabledIfSystemProperty(named = ToolkitAbiTest.TOOLKIT, matches = "cuda1[23]|rocm[67]")
class ToolkitAbiTest {
  static final String TOOLKIT = "culebra.test.toolkit";

  /**
   * What an older version lacks: statuses that it never gives, padding at the end of a structure,
   * and functions that we ask for first.
   */
  private static final Map<String, Set<String>> ABSENT =
      Map.of(
          "rocm6",
          Set.of("hipblasSetWorkspace"),
          "cuda12",
          Set.of(
              "CUFFT_MISSING_DEPENDENCY",
              "CUFFT_NVJITLINK_FAILURE",
              "CUFFT_NVRTC_FAILURE",
              "cudaErrorContained",
              "cudaErrorTensorMemoryLeak",
              "sizeof(struct cudaPointerAttributes)"));

  @TempDir Path folder;

  static List<Binding> bindings() {
    return Binding.of(install().toolkit());
  }

  @BeforeAll
  static void theRequestedVersionWasFound() {
    assertThat(install().toolkit().name() + install().major())
        .isEqualToIgnoringCase(System.getProperty(TOOLKIT));
  }

  @ParameterizedTest
  @MethodSource("bindings")
  void everyUsedFunctionResolves(Binding binding) throws Exception {
    NativeLibrary library = binding.library();
    Set<String> used = withoutAbsent(binding.usedFunctions()).keySet();

    assertThat(used).isNotEmpty().filteredOn(name -> !library.has(name)).isEmpty();
    System.out.printf("%d functions resolve in %s%n", used.size(), library.describe());
  }

  /** C compares whole types, so a changed enum or structure shows even where the sizes agree. */
  @ParameterizedTest
  @MethodSource("bindings")
  void everyUsedFunctionHasTheSignatureThatWasBound(Binding binding) throws Exception {
    Map<String, Long> expected = new LinkedHashMap<>();
    withoutAbsent(binding.usedFunctions())
        .forEach(
            (name, prototype) -> {
              String pointer = prototype.replace("extern ", "").replace(name + "(", "(*)(");
              expected.put(
                  "__builtin_types_compatible_p(typeof(&%s), %s)".formatted(name, pointer), 1L);
            });

    assertCAgrees(binding, expected);
  }

  @ParameterizedTest
  @MethodSource("bindings")
  void constantsSizesAndOffsetsEqualTheHeaders(Binding binding) throws Exception {
    Map<String, Long> expected = new LinkedHashMap<>(binding.usedConstants());
    binding.structures().forEach((name, layout) -> addStructure(name, layout, expected));

    assertCAgrees(binding, withoutAbsent(expected));
  }

  private static void addStructure(String name, GroupLayout layout, Map<String, Long> expected) {
    // jextract names a layout after the structure's tag, if it has one.
    String type = layout.name().orElseThrow().equals(name) ? "struct " + name : name;
    expected.put("sizeof(" + type + ")", layout.byteSize());
    for (MemoryLayout member : layout.memberLayouts()) {
      member
          .name()
          .filter(field -> !field.contains("eserved"))
          .ifPresent(
              field ->
                  expected.put(
                      "offsetof(%s, %s)".formatted(type, field),
                      layout.byteOffset(groupElement(field))));
    }
  }

  /** Compiles a program that prints each C expression, and compares the values. */
  private void assertCAgrees(Binding binding, Map<String, Long> expected) throws Exception {
    String prints =
        expected.keySet().stream().map("  SHOW(%s);\n"::formatted).collect(Collectors.joining());
    String source =
        """
        #include <stddef.h>
        #include <stdio.h>
        #include "%s"
        #define SHOW(...) printf("%%s = %%d\\n", #__VA_ARGS__, (int) (__VA_ARGS__))
        int main(void) {
        %s}
        """
            .formatted(binding.header().toAbsolutePath(), prints);
    // HIPBLAS_V2 selects the symbols that our loader picks on ROCm 6. Versions differ in
    // where they say const, which changes no call.
    var flags = new ArrayList<>(List.of("-w", "-DHIPBLAS_V2", "-Dconst="));
    install().includeFolders().forEach(include -> flags.add("-I" + include));
    Path program = CCompiler.compile(folder.resolve("abi"), source, flags);

    List<String> printed =
        Command.run(new ProcessBuilder(program.toString())).succeeded().lines().toList();

    assertThat(expected.entrySet().stream().map(e -> e.getKey() + " = " + e.getValue().intValue()))
        .hasSameSizeAs(printed)
        .filteredOn(line -> !printed.contains(line))
        .as("what Java holds and %s does not", install())
        .isEmpty();
  }

  private static <V> Map<String, V> withoutAbsent(Map<String, V> byName) {
    byName.keySet().removeAll(ABSENT.getOrDefault(System.getProperty(TOOLKIT), Set.of()));
    return byName;
  }

  private static Install install() {
    return (System.getProperty(TOOLKIT).startsWith("cuda") ? Toolkit.CUDA : Toolkit.ROCM).install();
  }
}
