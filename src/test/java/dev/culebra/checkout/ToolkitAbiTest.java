package dev.culebra.checkout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.checkout.Header.Verdict;
import dev.culebra.internal.load.Install;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import java.io.IOException;
import java.lang.foreign.GroupLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

  /** The versions that jextract read, which must have all that is bound. */
  private static final Set<String> BOUND = Set.of("cuda13", "rocm7");

  /**
   * What we use and an older version lacks: statuses that it never gives, and functions that we ask
   * for first.
   */
  private static final Set<String> OPTIONAL =
      Set.of(
          "hipblasSetWorkspace",
          "CUFFT_MISSING_DEPENDENCY",
          "CUFFT_NVJITLINK_FAILURE",
          "CUFFT_NVRTC_FAILURE",
          "cudaErrorContained",
          "cudaErrorTensorMemoryLeak");

  /** Constants that give a version, or count an enum's members. */
  private static final Pattern GROWING =
      Pattern.compile(
          ".*_(VER(SION)?(_\\w+)?|END|NUM_OPTIONS)|NCCL_(MINOR|PATCH)"
              + "|CU_DEVICE_ATTRIBUTE_MAX|cudaDevAttrMax|hipLimitRange");

  /**
   * Structures that only grew at the end, which an older version leaves alone. No function takes an
   * array of them.
   */
  private static final Pattern LENGTHENED =
      Pattern.compile(
          "cuda(PointerAttributes|ChildGraphNodeParams|(External|Resource)\\w*Desc)"
              + "|CUDA_CHILD_GRAPH_NODE_PARAMS_st|CUdevSmResource_st|hipLaunchAttributeValue");

  /** Functions that a header declares and its own library lacks. */
  private static final Pattern NEVER_BUILT =
      Pattern.compile(
          "cusparse.(\\w*(02|sm2|sv2|gebs[rc])_bufferSizeExt|gebsr2csr)|cusolverDnLogger.*"
              + "|cublasLtDisableCpuInstructionsSetMask|hipExternalMemoryGetMappedMipmappedArray");

  @TempDir Path folder;

  static List<Binding> bindings() {
    String chosen = System.getProperty("culebra.test.bindings", ".*");
    return Binding.of(install().toolkit()).stream()
        .filter(b -> b.toString().matches(chosen))
        .toList();
  }

  @BeforeAll
  static void theRequestedVersionWasFound() {
    assertThat(install().toolkit().name() + install().major())
        .isEqualToIgnoringCase(System.getProperty(TOOLKIT));
  }

  @ParameterizedTest
  @MethodSource("bindings")
  void functionsResolveAndLink(Binding binding) throws Exception {
    NativeLibrary library = load(binding);
    Set<String> functions = binding.functions().keySet();
    for (String name : functions) {
      binding.headerClass().getMethod(name + "$handle").invoke(null);
    }
    List<String> missing = functions.stream().filter(name -> !library.has(name)).toList();

    assertThat(missing).hasSizeLessThan(functions.size());
    assertThat(needed(binding, missing)).allMatch(NEVER_BUILT.asMatchPredicate());
    System.out.printf(
        "%d of %d functions resolve in %s%n",
        functions.size() - missing.size(), functions.size(), library.describe());
  }

  @ParameterizedTest
  @MethodSource("bindings")
  void exactlyTheFunctionsThatDoNotFitAreRefused(Binding binding) throws Exception {
    NativeLibrary library = load(binding);
    Map<String, String> functions = binding.functions();
    Map<String, GroupLayout> layouts = new TreeMap<>();
    for (String type : binding.typesIn(String.join("\n", functions.values()))) {
      binding.layout(type).ifPresent(layout -> layouts.put(type, layout));
    }
    Verdict signatures = header(binding).judgeFunctions(functions);
    Verdict structures = header(binding).judgeLayouts(layouts);
    Set<String> changed = new TreeSet<>();
    structures.different().stream()
        .filter(claim -> !LENGTHENED.matcher(claim).matches())
        .forEach(claim -> changed.add(claim.replaceFirst("\\..*", "")));

    // A symbol that the header no longer declares may be an old form, kept for old programs.
    List<String> misfits =
        functions.keySet().stream()
            .filter(name -> library.has(name) || library.refuses(name))
            .filter(
                name ->
                    signatures.different().contains(name)
                        || signatures.absent().contains(name)
                        || !Collections.disjoint(changed, binding.typesIn(functions.get(name))))
            .toList();
    assertThat(functions.keySet().stream().filter(library::refuses))
        .as("refused, where these differ: %s", structures.different())
        .containsExactlyElementsOf(misfits);
    assertThat(needed(binding, structures.absent())).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("bindings")
  void constantsEqualTheHeaders(Binding binding) throws Exception {
    load(binding);
    Verdict constants = header(binding).judgeConstants(binding.constants());

    assertThat(constants.different()).allMatch(GROWING.asMatchPredicate());
    assertThat(needed(binding, constants.different())).isEmpty();
    assertThat(needed(binding, constants.absent())).isEmpty();
  }

  /** Those of some names that this version must have. */
  private static List<String> needed(Binding binding, Collection<String> names) {
    Set<String> used = binding.usedNames();
    return names.stream()
        .filter(
            name ->
                BOUND.contains(System.getProperty(TOOLKIT))
                    || (used.contains(name) && !OPTIONAL.contains(name)))
        .toList();
  }

  private static NativeLibrary load(Binding binding) {
    assumeFalse(
        binding.library() == NativeLibrary.RCCL && install().major() == 6,
        "Debian has no RCCL for ROCm 6");
    binding.library().load();
    return binding.library();
  }

  private Header header(Binding binding) throws IOException {
    List<Path> includes = new ArrayList<>(install().includeFolders());
    String addOns = System.getProperty("culebra.test.addons");
    if (addOns != null) {
      try (Stream<Path> folders = Files.walk(Path.of(addOns))) {
        folders.filter(path -> path.endsWith("include")).forEach(includes::add);
      }
    }
    return new Header(binding.header(), includes, folder);
  }

  private static Install install() {
    return (System.getProperty(TOOLKIT).startsWith("cuda") ? Toolkit.CUDA : Toolkit.ROCM).install();
  }
}
