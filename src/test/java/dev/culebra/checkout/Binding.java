package dev.culebra.checkout;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.culebra.ffi.cuda.Cublas;
import dev.culebra.ffi.cuda.CudaDriver;
import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.cuda.Cufft;
import dev.culebra.ffi.cuda.Cusolver;
import dev.culebra.ffi.cuda.Cusparse;
import dev.culebra.ffi.cuda.Nvrtc;
import dev.culebra.ffi.hip.HipRuntime;
import dev.culebra.ffi.hip.Hipblas;
import dev.culebra.ffi.hip.Hipfft;
import dev.culebra.ffi.hip.Hiprtc;
import dev.culebra.ffi.hip.Hipsolver;
import dev.culebra.ffi.hip.Hipsparse;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import java.io.IOException;
import java.lang.foreign.GroupLayout;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated header class, and what of it the library's compiled classes use. */
record Binding(NativeLibrary library, Class<?> headerClass) {
  private static final Pattern PROTOTYPE =
      Pattern.compile(
          "Function descriptor for:\\s+\\* \\{@snippet lang=c :\\s+\\* (.*?(\\w+)\\(.*)");

  private static final JavaClasses USERS =
      new ClassFileImporter()
          .withImportOption(place -> !place.contains("/ffi/"))
          .importUrl(NativeLibrary.class.getProtectionDomain().getCodeSource().getLocation());

  static List<Binding> of(Toolkit toolkit) {
    return switch (toolkit) {
      case CUDA ->
          List.of(
              new Binding(NativeLibrary.CUDA_DRIVER, CudaDriver.class),
              new Binding(NativeLibrary.CUDA_RUNTIME, CudaRuntime.class),
              new Binding(NativeLibrary.NVRTC, Nvrtc.class),
              new Binding(NativeLibrary.CUBLAS, Cublas.class),
              new Binding(NativeLibrary.CUSPARSE, Cusparse.class),
              new Binding(NativeLibrary.CUSOLVER, Cusolver.class),
              new Binding(NativeLibrary.CUFFT, Cufft.class));
      case ROCM ->
          List.of(
              new Binding(NativeLibrary.HIP_RUNTIME, HipRuntime.class),
              new Binding(NativeLibrary.HIPRTC, Hiprtc.class),
              new Binding(NativeLibrary.HIPBLAS, Hipblas.class),
              new Binding(NativeLibrary.HIPSPARSE, Hipsparse.class),
              new Binding(NativeLibrary.HIPSOLVER, Hipsolver.class),
              new Binding(NativeLibrary.HIPFFT, Hipfft.class));
    };
  }

  /** The umbrella header that jextract read. */
  Path header() {
    return Path.of("headers", "culebra_" + library.name().toLowerCase(Locale.ROOT) + ".h");
  }

  /** The C prototype of each used function, as jextract recorded it. */
  Map<String, String> usedFunctions() throws IOException {
    Map<String, String> prototypes = new TreeMap<>();
    for (Class<?> part = headerClass; part != Object.class; part = part.getSuperclass()) {
      PROTOTYPE
          .matcher(Files.readString(source(part.getName())))
          .results()
          .forEach(match -> prototypes.put(match.group(2), match.group(1)));
    }
    prototypes.keySet().retainAll(usedNames());
    return prototypes;
  }

  /** The Java side's value of each used integer constant. */
  Map<String, Long> usedConstants() throws ReflectiveOperationException, IOException {
    Set<String> names = usedNames();
    names.removeAll(usedFunctions().keySet());
    Map<String, Long> values = new TreeMap<>();
    for (String name : names) {
      if (headerClass.getMethod(name).invoke(null) instanceof Number value) {
        values.put(name, value.longValue());
      }
    }
    return values;
  }

  /** The Java side's layout of each structure that was generated with this header class. */
  Map<String, GroupLayout> structures() throws ReflectiveOperationException, IOException {
    Map<String, GroupLayout> layouts = new HashMap<>();
    try (Stream<Path> files = Files.list(source(headerClass.getName()).getParent())) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString().replace(".java", "");
        if (Character.isLowerCase(name.charAt(0))
            && Files.readString(file).contains(headerClass.getSimpleName() + ".C_")) {
          Method layout =
              Class.forName(headerClass.getPackageName() + "." + name).getMethod("layout");
          layouts.put(name, (GroupLayout) layout.invoke(null));
        }
      }
    }
    return layouts;
  }

  @Override
  public String toString() {
    return headerClass.getSimpleName();
  }

  private SortedSet<String> usedNames() {
    return USERS.stream()
        .flatMap(user -> user.getCodeUnitAccessesFromSelf().stream())
        .filter(use -> use.getTargetOwner().getName().startsWith(headerClass.getName()))
        .map(use -> use.getName().replaceFirst("\\$(handle|address|descriptor)$", ""))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Path source(String className) {
    return Path.of("src/generated/java", className.replace('.', '/') + ".java");
  }
}
