package dev.culebra.internal.load;

import static dev.culebra.testing.CCompiler.library;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Discovery and loading, in child JVMs, against installs made of stub libraries. */
@EnabledOnOs(OS.LINUX)
class LoadingTest {
  private static final String UNAVAILABLE = "DeviceUnavailableException: ";
  private static final String BUNDLED =
      "OpenBLAS " + BundledBlas.VERSION.split("-", -1)[0] + " (bundled)";

  @TempDir Path folder;
  private final Map<String, Object> environment = new HashMap<>();

  @Test
  void aLibraryGetsItsOwnInstallsDependency() throws Exception {
    environment.put("LD_LIBRARY_PATH", cuda12("older/lib", 1));
    environment.put("CULEBRA_CUDA_HOME", cuda12("chosen/lib", 6).getParent());

    assertThat(probe("spmv")).containsExactly("6");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 6})
  void aGapInTheInstallIsNotFilledFromAnother(int otherMinor) throws Exception {
    Path older = cuda12("other/lib", otherMinor);
    Path chosen = cuda12("chosen/lib", 6);
    Files.delete(chosen.resolve("libnvJitLink.so.12"));
    environment.put("LD_LIBRARY_PATH", older);
    environment.put("CULEBRA_CUDA_HOME", chosen.getParent());

    assertThat(probe("spmv").getFirst())
        .startsWith(UNAVAILABLE)
        .contains(chosen + "/libcusparse.so.12", older + "/libnvJitLink.so.12");
  }

  @Test
  void aDependencyThatThisBuildDoesNotNeedIsNoGap() throws Exception {
    Path runtime = library(folder.resolve("chosen/libamdhip64.so.6"), "");
    environment.put("CULEBRA_ROCM_HOME", runtime.getParent());
    environment.put(
        "LD_LIBRARY_PATH", library(folder.resolve("other/libhsa-runtime64.so.1"), "").getParent());

    assertThat(probe("HIP_RUNTIME")).containsExactly("HIP runtime 6 (" + runtime + ")");
  }

  @Test
  void anOlderDependencyThatSomeoneElseOpenedIsNamed() throws Exception {
    Path opened = cuda12("older/lib", 1).resolve("libnvJitLink.so.12");
    Path chosen = cuda12("chosen/lib", 6);
    environment.put("CULEBRA_CUDA_HOME", chosen.getParent());

    assertThat(probe(opened.toString(), "spmv").getLast())
        .startsWith(UNAVAILABLE)
        .contains(chosen + "/libcusparse.so.12", opened.toString(), "nvJitLink_12_6");
  }

  @Test
  void aMissingDriverFailsTheSameWayTwice() throws Exception {
    assumeFalse(Toolkit.CUDA.gpuSeemsPresent(), "this machine has a driver");
    environment.put("LD_LIBRARY_PATH", folder);

    List<String> tries = probe("cuda:0", "cuda:0");

    assertThat(tries.getFirst())
        .startsWith(UNAVAILABLE)
        .contains("libcuda.so.1", folder.toString(), "Install NVIDIA's GPU driver")
        .isEqualTo(tries.getLast());
  }

  @Test
  void aMissingFunctionIsNamedOnEveryCallAndSparesTheOthers() throws Exception {
    Path lib = cuda12("cuda/lib64", 6);
    Files.move(lib.resolve("libcublas.so.12"), lib.resolve("libcublas.so.12.6.4"));
    environment.put("CULEBRA_CUDA_HOME", lib.getParent());
    String missing =
        "MissingFunctionException: cublasCreate_v2 is not in cuBLAS 12.6.4 (%s/libcublas.so.12.6.4)"
            .formatted(lib);

    assertThat(probe("cublasCreate", "cublasCreate", "spmv"))
        .containsExactly(missing, missing, "6");
  }

  @Test
  void aSettingThatIsWrongIsNotSecondGuessed() throws Exception {
    environment.put("CUDA_HOME", cuda12("cuda/lib", 6).getParent());
    environment.put("CULEBRA_CUDA_HOME", folder.resolve("typo"));

    List<String> calls = probe("cublasCreate", "cublasCreate");

    assertThat(calls.getFirst())
        .startsWith(UNAVAILABLE)
        .contains("CULEBRA_CUDA_HOME: " + folder.resolve("typo") + " is not a folder")
        .isEqualTo(calls.getLast());
  }

  @ParameterizedTest
  @ValueSource(strings = {"CULEBRA_CUDA_HOME", "CULEBRA_ROCM_HOME"})
  void aBrokenInstallThatASettingNamesIsNoReasonToUseTheHost(String setting) throws Exception {
    Files.writeString(
        folder.resolve(setting.contains("CUDA") ? "libcudart.so.13" : "libamdhip64.so.7"), "cut");
    environment.put("CUDA_VISIBLE_DEVICES", "");
    for (Path home : List.of(folder, folder.resolve("typo"))) {
      environment.put(setting, home);
      assertThat(probe("best").getFirst()).startsWith(UNAVAILABLE).contains(home.toString());
    }
  }

  @Test
  void aRocmWithAFolderForEachVersionIsFound() throws Exception {
    Path runtime = library(folder.resolve("core-7.14/lib/libamdhip64.so.7"), "");
    environment.put("CULEBRA_ROCM_HOME", folder);

    assertThat(probe("HIP_RUNTIME")).containsExactly("HIP runtime 7 (" + runtime + ")");
  }

  @Test
  void aConstantLoadsNothing() throws Exception {
    environment.put("CULEBRA_CUDA_HOME", cuda12("cuda/lib", 6).getParent());

    assertThat(probe("constant", "root", "mapped")).containsExactly("1", folder + "/cuda", "[]");
  }

  @Test
  void placesAreSearchedInTheDocumentedOrder() throws Exception {
    String wheels = "venv/lib/python3.12/site-packages/nvidia";
    environment.put("LD_LIBRARY_PATH", cuda12("loader/targets/x86_64-linux/lib", 1));
    assertThat(probe("root")).containsExactly(folder + "/loader");

    cuda12(wheels + "/cu12/lib", 2);
    environment.put("VIRTUAL_ENV", folder.resolve("venv"));
    assertThat(probe("root")).containsExactly(folder + "/" + wheels);

    environment.put("CONDA_PREFIX", cuda12("conda/lib", 3).getParent());
    assertThat(probe("root")).containsExactly(folder + "/conda");

    environment.put("CUDA_HOME", cuda12("home/lib64", 4).getParent());
    assertThat(probe("root")).containsExactly(folder + "/home");

    Files.delete(folder.resolve("home/lib64/libcublas.so.12"));
    assertThat(probe("root")).as("an incomplete install yields").containsExactly(folder + "/conda");
  }

  @Test
  void wheelsWithAFolderEachAreOneInstall() throws Exception {
    Path nvidia = folder.resolve("venv/lib/python3.11/site-packages/nvidia");
    Path built = cuda12("built", 6);
    for (String name : List.of("cudart", "cublas", "cusparse", "nvrtc", "nvJitLink")) {
      Path lib = Files.createDirectories(nvidia.resolve(name + "/lib"));
      Files.move(built.resolve("lib" + name + ".so.12"), lib.resolve("lib" + name + ".so.12"));
    }
    Path include = Files.createDirectories(nvidia.resolve("cudart/include"));
    environment.put("VIRTUAL_ENV", folder.resolve("venv"));

    assertThat(probe("spmv", "includes")).containsExactly("6", "[" + include + "]");
  }

  @Test
  void unsupportedVersionsAreRefusedByName() throws Exception {
    Path cuda = library(folder.resolve("lib/libcudart.so.11.0"), "");
    Path rocm = library(folder.resolve("lib/libamdhip64.so.5"), "");
    environment.put("CULEBRA_CUDA_HOME", folder);
    environment.put("CULEBRA_ROCM_HOME", folder);

    List<String> outcomes = probe("CUBLAS", "HIPBLAS");

    assertThat(outcomes.getFirst()).contains(cuda + " is of an unsupported CUDA", "CUDA 12 or 13");
    assertThat(outcomes.getLast()).contains(rocm + " is of an unsupported ROCm", "ROCm 6 or 7");
  }

  @Test
  void aDamagedFileGivesTheLoadersReason() throws Exception {
    Path runtime = Files.writeString(folder.resolve("libcudart.so.13"), "cut off");
    environment.put("CULEBRA_CUDA_HOME", folder);

    assertThat(probe("CUDA_RUNTIME").getFirst()).contains(runtime + ": file too short");
  }

  @Test
  void rocm6IsCalledThroughItsRocm7Signatures() throws Exception {
    library(folder.resolve("libamdhip64.so.6"), "");
    library(
        folder.resolve("libhipblas.so.2"),
        """
        int hipblasScalEx_64(void) { return 151; }
        int hipblasScalEx_v2_64(void) { return 0; }
        int hipblasCreate(void) { return 6; }
        """);
    environment.put("CULEBRA_ROCM_HOME", folder);

    assertThat(probe("scalEx", "hipblasCreate")).containsExactly("0", "6");
  }

  @Test
  void aFunctionWithOtherParametersInCuda12IsRefusedOnlyThere() throws Exception {
    String runtime = "int cudaGetDeviceProperties(void) { return 7; }";
    Path older = library(folder.resolve("12/libcudart.so.12"), runtime);
    environment.put("CULEBRA_CUDA_HOME", older.getParent());
    assertThat(probe("properties").getFirst())
        .startsWith("MissingFunctionException: cudaGetDeviceProperties")
        .contains(older.toString(), "parameters");

    environment.put(
        "CULEBRA_CUDA_HOME", library(folder.resolve("13/libcudart.so.13"), runtime).getParent());
    assertThat(probe("properties")).containsExactly("7");
  }

  @Test
  void anAddOnIsFoundApartFromTheToolkitAndDoesNotChooseIt() throws Exception {
    environment.put("CUDA_HOME", cuda12("cuda/lib", 6).getParent());
    Path debian = cudss("system/libcudss/12", 7);
    cudss("system/libcudss/13", 7);
    environment.put("LD_LIBRARY_PATH", folder.resolve("system"));
    assertThat(probe("CUDSS")).containsExactly("cuDSS 0 (" + debian + ")");

    Path wheel = cudss("venv/lib/python3.12/site-packages/nvidia/cu12/lib", 7);
    cudss("venv/lib/python3.12/site-packages/nvidia/cu13/lib", 7);
    environment.put("VIRTUAL_ENV", folder.resolve("venv"));
    assertThat(probe("CUDSS")).containsExactly("cuDSS 0 (" + wheel + ")");

    Path conda = cudss("conda/lib", 7);
    environment.put("CONDA_PREFIX", cuda12("conda/lib", 3).getParent());
    assertThat(probe("CUDSS", "root")).containsExactly("cuDSS 0 (" + conda + ")", folder + "/cuda");

    cudss("archive/lib", 8);
    environment.put("CUDSS_DIR", folder.resolve("archive"));
    assertThat(probe("CUDSS"))
        .as("another version yields")
        .containsExactly("cuDSS 0 (" + conda + ")");
  }

  @Test
  void anUnfitAddOnIsAbsentUnlessASettingNamesIt() throws Exception {
    environment.put("CULEBRA_CUDA_HOME", cuda12("cuda/lib", 6).getParent());
    Path newer = cudss("cuda/lib", 8);
    environment.put("CULEBRA_CUDSS_HOME", newer.getParent());
    assertThat(probe("hasCudss").getFirst())
        .startsWith(UNAVAILABLE)
        .contains(newer + " is cuDSS 0.8", "CULEBRA_CUDSS_HOME");

    environment.remove("CULEBRA_CUDSS_HOME");
    assertThat(probe("hasCudss", "hasCudss")).containsExactly("false", "false");
  }

  private Path cudss(String libraryFolder, int minor) throws Exception {
    return library(
        folder.resolve(libraryFolder).resolve("libcudss.so.0"),
        "int cudssGetProperty(int part, int *value) { return *value = part * %d, 0; }"
            .formatted(minor));
  }

  @Test
  void theUsersCblasReplacesTheBundledOne() throws Exception {
    Path own = library(folder.resolve("libown.so"), "void cblas_dgemm(void) {}");
    environment.put("CULEBRA_CBLAS_LIBRARY", own);
    assertThat(probe("CBLAS")).containsExactly("CBLAS (" + own + ")");

    environment.put("CULEBRA_CBLAS_LIBRARY", library(folder.resolve("libfortran.so"), ""));
    assertThat(probe("CBLAS").getFirst()).contains("libfortran.so: has no CBLAS functions");
  }

  @Test
  void theBundledOpenBlasIsUnpackedOnceAndAgainIfDamaged() throws Exception {
    assertThat(probe("CBLAS")).containsExactly(BUNDLED);
    Path copy = largestFile();
    FileTime unpacked = Files.getLastModifiedTime(copy);
    assertThat(probe("CBLAS")).containsExactly(BUNDLED);
    assertThat(Files.getLastModifiedTime(copy)).isEqualTo(unpacked);

    Files.writeString(copy, "damaged");
    assertThat(probe("CBLAS")).containsExactly(BUNDLED);
    assertThat(largestFile()).isEqualTo(copy);
  }

  @Test
  void theCachesKeyAndTheNoticeNameTheBundledVersion() throws Exception {
    assumeTrue(Files.exists(Path.of("pom.xml")), "needs the checkout");
    assertThat(Path.of("pom.xml"))
        .content()
        .contains("<openblas.version>" + BundledBlas.VERSION + "<");
    assertThat(Path.of("NOTICE")).content().contains("openblas:" + BundledBlas.VERSION + ",");
  }

  private Path largestFile() throws Exception {
    try (var files = Files.walk(folder)) {
      return files.max(Comparator.comparingLong(file -> file.toFile().length())).orElseThrow();
    }
  }

  @Test
  void withNoCacheTheBundledOpenBlasLeavesNoFiles() throws Exception {
    environment.put("CULEBRA_CACHE", "/dev/null/cache");
    environment.put("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + folder);

    assertThat(probe("CBLAS")).containsExactly(BUNDLED);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void deniedNativeAccessNamesTheFlag() throws Exception {
    ProcessBuilder child = Command.java(LoadProbe.class.getName(), "CBLAS", "CUDA_DRIVER");
    // Before JDK 24, granting access to one module denies it to the others.
    String deny =
        Runtime.version().feature() < 24
            ? "--enable-native-access=java.sql"
            : "--illegal-native-access=deny";
    child.command().replaceAll(word -> word.startsWith("--enable-native-access") ? deny : word);

    assertThat(Command.run(child).succeeded().lines())
        .hasSize(2)
        .allMatch(line -> line.endsWith("--enable-native-access=ALL-UNNAMED"));
  }

  /** A CUDA 12.{@code minor} whose sparse product returns the minor version of its nvJitLink. */
  private Path cuda12(String libraryFolder, int minor) throws Exception {
    Path lib = folder.resolve(libraryFolder);
    String newest = "nvJitLink_12_" + minor;
    Path jitLink =
        library(
            lib.resolve("libnvJitLink.so.12"),
            "int %s(void) { return %d; }".formatted(newest, minor));
    library(
        lib.resolve("libcusparse.so.12"),
        "int %1$s(void); int cusparseSpMV(void) { return %1$s(); }".formatted(newest),
        jitLink.toString(),
        "-Wl,-z,lazy");
    Path empty = library(lib.resolve("libcudart.so.12"), "");
    Files.copy(empty, lib.resolve("libcublas.so.12"));
    Files.copy(empty, lib.resolve("libnvrtc.so.12"));
    return lib;
  }

  private List<String> probe(String... steps) throws Exception {
    ProcessBuilder child = Command.java("-Duser.home=" + folder, LoadProbe.class.getName());
    child.command().addAll(List.of(steps));
    child.environment().clear();
    environment.forEach((name, value) -> child.environment().put(name, value.toString()));
    return Command.run(child).succeeded().lines().toList();
  }
}
