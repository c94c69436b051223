package dev.culebra.checkout;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.culebra.ffi.cuda.Cublas;
import dev.culebra.ffi.cuda.CublasLt;
import dev.culebra.ffi.cuda.CudaDriver;
import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.cuda.Cudss;
import dev.culebra.ffi.cuda.Cufft;
import dev.culebra.ffi.cuda.Cusolver;
import dev.culebra.ffi.cuda.Cusparse;
import dev.culebra.ffi.cuda.Nccl;
import dev.culebra.ffi.cuda.Nvrtc;
import dev.culebra.ffi.cuda.Nvtx;
import dev.culebra.ffi.hip.HipRuntime;
import dev.culebra.ffi.hip.Hipblas;
import dev.culebra.ffi.hip.Hipfft;
import dev.culebra.ffi.hip.Hiprtc;
import dev.culebra.ffi.hip.Hipsolver;
import dev.culebra.ffi.hip.Hipsparse;
import dev.culebra.ffi.hip.Rccl;
import dev.culebra.ffi.hip.Roctx;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.GroupLayout;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A generated header class: what it declares, and what of that the library itself uses. */
record Binding(NativeLibrary library, Class<?> headerClass) {
  private static final Pattern PROTOTYPE =
      Pattern.compile(
          "Function descriptor for:\\s+\\* \\{@snippet lang=c :\\s+\\* (.*)\\s+\\* }\\s+\\*/"
              + "\\s+public static FunctionDescriptor (\\w+)");
  private static final Pattern WORD = Pattern.compile("\\w+");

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
              new Binding(NativeLibrary.CUFFT, Cufft.class),
              new Binding(NativeLibrary.CUBLAS_LT, CublasLt.class),
              new Binding(NativeLibrary.CUDSS, Cudss.class),
              new Binding(NativeLibrary.NCCL, Nccl.class),
              new Binding(NativeLibrary.NVTX, Nvtx.class));
      case ROCM ->
          List.of(
              new Binding(NativeLibrary.HIP_RUNTIME, HipRuntime.class),
              new Binding(NativeLibrary.HIPRTC, Hiprtc.class),
              new Binding(NativeLibrary.HIPBLAS, Hipblas.class),
              new Binding(NativeLibrary.HIPSPARSE, Hipsparse.class),
              new Binding(NativeLibrary.HIPSOLVER, Hipsolver.class),
              new Binding(NativeLibrary.HIPFFT, Hipfft.class),
              new Binding(NativeLibrary.RCCL, Rccl.class),
              new Binding(NativeLibrary.ROCTX, Roctx.class));
    };
  }

  /** The umbrella header that jextract read. */
  Path header() {
    return Path.of("headers", "culebra_" + library.name().toLowerCase(Locale.ROOT) + ".h");
  }

  /** The C prototype of each function, as jextract recorded it. */
  Map<String, String> functions() {
    Map<String, String> prototypes = new TreeMap<>();
    for (Class<?> part : parts()) {
      PROTOTYPE
          .matcher(source(part.getSimpleName()))
          .results()
          .forEach(match -> prototypes.put(match.group(2), match.group(1)));
    }
    return prototypes;
  }

  /** The Java side's value of each integer constant. */
  Map<String, Long> constants() throws ReflectiveOperationException {
    Set<String> functions = functions().keySet();
    Map<String, Long> values = new TreeMap<>();
    for (Method method : headerClass.getMethods()) {
      if (Modifier.isStatic(method.getModifiers())
          && List.of(int.class, long.class).contains(method.getReturnType())
          && !functions.contains(method.getName())) {
        values.put(method.getName(), ((Number) method.invoke(null)).longValue());
      }
    }
    return values;
  }

  /** The generated types that a piece of C names, and those that they name in turn. */
  Set<String> typesIn(String text) {
    Set<String> types = new TreeSet<>();
    addTypes(text, types);
    return types;
  }

  private void addTypes(String text, Set<String> types) {
    for (String word : WORD.matcher(text).results().map(MatchResult::group).distinct().toList()) {
      if (Files.exists(file(word))
          && !source(word).contains("import dev.culebra.internal.load")
          && types.add(word)) {
        addTypes(source(word), types);
      }
    }
  }

  /** The Java side's layout of a structure or a union; none for a callback or a second name. */
  Optional<GroupLayout> layout(String type) throws ReflectiveOperationException {
    Class<?> generated = Class.forName(headerClass.getPackageName() + "." + type);
    return source(type).contains("GroupLayout $LAYOUT")
        ? Optional.of((GroupLayout) generated.getMethod("layout").invoke(null))
        : Optional.empty();
  }

  /** The functions and constants that the library's own classes use. */
  Set<String> usedNames() {
    List<String> parts = parts().stream().map(Class::getName).toList();
    return USERS.stream()
        .flatMap(user -> user.getCodeUnitAccessesFromSelf().stream())
        .filter(use -> parts.contains(use.getTargetOwner().getName()))
        .map(use -> use.getName().replaceFirst("\\$(handle|address|descriptor)$", ""))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public String toString() {
    return headerClass.getSimpleName();
  }

  private List<Class<?>> parts() {
    List<Class<?>> parts = new ArrayList<>();
    for (Class<?> part = headerClass; part != Object.class; part = part.getSuperclass()) {
      parts.add(part);
    }
    return parts;
  }

  private Path file(String simpleName) {
    String folder = headerClass.getPackageName().replace('.', '/');
    return Path.of("src/generated/java", folder, simpleName + ".java");
  }

  private String source(String simpleName) {
    try {
      return Files.readString(file(simpleName));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
