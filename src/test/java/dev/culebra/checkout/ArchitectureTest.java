package dev.culebra.checkout;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.culebra.ElementType;
import dev.culebra.kernel.Grid;
import dev.culebra.sparse.FactorsTooLargeException;
import dev.culebra.sparse.LevelPolicy;
import dev.culebra.sparse.SparseMatrix;
import dev.culebra.sparse.ZeroPivotException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dependencies point one way: clients, the typed API, the back ends, the generated bindings. */
class ArchitectureTest {
  private static final JavaClasses HAND_WRITTEN =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/dev/culebra/ffi/"))
          .withImportOption(location -> !location.contains("/META-INF/"))
          .importUrl(ElementType.class.getProtectionDomain().getCodeSource().getLocation());

  private static final DescribedPredicate<JavaClass> CLIENTS =
      resideInAnyPackage("dev.culebra.cli..", "dev.culebra.io..", "dev.culebra.solve..");
  private static final DescribedPredicate<JavaClass> INTERNAL =
      resideInAPackage("dev.culebra.internal..");
  private static final DescribedPredicate<JavaClass> FFI = resideInAPackage("dev.culebra.ffi..");

  private static final List<String> FAMILIES =
      List.of("blas", "sparse", "primitives", "krylov", "kernel", "linalg", "fft", "multigrid");

  /** The doors through which the solvers reach their kernels. */
  private static final DescribedPredicate<JavaClass> ENGINES =
      resideInAnyPackage("dev.culebra.internal.krylov..", "dev.culebra.internal.multigrid..");

  /**
   * The public types that their own family's internals use, as the architecture page lists them.
   */
  private static final DescribedPredicate<JavaClass> PASSED_DOWN =
      belongToAnyOf(
          SparseMatrix.class,
          LevelPolicy.class,
          ZeroPivotException.class,
          FactorsTooLargeException.class,
          Grid.class);

  @Test
  void clientsUseOnlyThePublicApi() {
    forbid(
        resideInAnyPackage("dev.culebra.cli..", "dev.culebra.io.."),
        INTERNAL
            .and(
                not(resideInAnyPackage("dev.culebra.internal.file", "dev.culebra.internal.dlpack")))
            .or(FFI));
    forbid(resideInAPackage("dev.culebra.solve.."), INTERNAL.and(not(ENGINES)).or(FFI));
  }

  @Test
  void nothingBelowTheClientsUsesThem() {
    forbid(not(CLIENTS), CLIENTS);
    forbid(
        not(resideInAPackage("dev.culebra.cli..")),
        resideInAnyPackage("dev.culebra.cli..", "picocli.."));
  }

  @Test
  void theTypedApiKnowsNoBackEnd() {
    forbid(
        not(INTERNAL),
        FFI.or(
            resideInAnyPackage(
                "..internal..cuda..",
                "..internal..hip..",
                "..internal..gpu..",
                "..internal..host..",
                "..internal.toolchain..")));
    forbid(
        not(INTERNAL), simpleName("Evaluator").or(simpleName("Loops")).or(simpleName("CppText")));
  }

  /**
   * But through the root, whose types every layer uses, and whose {@code DeviceStream} gives each
   * family.
   */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.culebra.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(INTERNAL, PASSED_DOWN)
        .check(HAND_WRITTEN);
    forbid(
        resideInAPackage("dev.culebra").and(not(simpleName("DeviceStream"))),
        resideInAPackage("dev.culebra.*").and(not(INTERNAL)));
  }

  @Test
  void noFamilyReachesIntoAnothersInternals() {
    for (String family : FAMILIES) {
      String inside = "dev.culebra.internal." + family + "..";
      String typed =
          "dev.culebra." + (List.of("krylov", "multigrid").contains(family) ? "solve" : family);
      // A batched LU of a few large matrices is a loop of single ones, solvers are sparse work,
      // sparse work sorts and scans, and a formula's large product is a gemm.
      DescribedPredicate<JavaClass> guest =
          switch (family) {
            case "blas" -> simpleName("Products").and(resideInAPackage("dev.culebra.primitives"));
            case "linalg" -> simpleName("Factorizations");
            case "sparse" -> ENGINES;
            case "primitives" -> resideInAPackage("dev.culebra.internal.csr");
            default -> DescribedPredicate.alwaysFalse();
          };
      forbid(
          not(resideInAnyPackage(inside, typed, "dev.culebra.internal.platform").or(guest)),
          resideInAPackage(inside));
    }
  }

  @Test
  void noMeaningRidesOnAnEnumsOrder() {
    noClasses()
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "asks for a position",
                call ->
                    (call.getTargetOwner().isAssignableTo(Enum.class)
                            && List.of("ordinal", "compareTo").contains(call.getName())
                            && !isSwitch(call))
                        || call.getTarget().getFullName().startsWith("java.util.EnumSet.range")))
        .check(HAND_WRITTEN);
  }

  /** javac turns a switch into a call of {@code ordinal}. */
  private static boolean isSwitch(JavaMethodCall call) {
    String source = call.getOriginOwner().getName().replaceAll("\\$.*", "").replace('.', '/');
    try {
      return !Files.readString(Path.of("src/main/java", source + ".java"))
          .contains("." + call.getName() + "(");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void onlyAVendorsTableUsesItsBindings() {
    for (String vendor : List.of("cuda", "hip")) {
      forbid(
          not(resideInAPackage("dev.culebra.internal.." + vendor + "..")),
          resideInAPackage("dev.culebra.ffi." + vendor));
    }
  }

  /** The whole classes take many times as long to load. Only a deleter calls {@code restore}. */
  @Test
  void theRuntimesAreCalledThroughTheirCoreClasses() {
    noClasses()
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "is in a whole runtime's class",
                call ->
                    call.getTargetOwner().getSimpleName().matches("(Cuda|Hip)(Runtime|Driver)")
                        && !call.getOrigin().getName().equals("restore")))
        .check(HAND_WRITTEN);
  }

  @Test
  void theModuleExportsEveryPublicPackageAndNoOther() throws Exception {
    String descriptor = Files.readString(Path.of("src/main/java/module-info.java"));
    for (JavaClass type : HAND_WRITTEN) {
      String name = type.getPackageName();
      boolean hidden = INTERNAL.test(type) || name.startsWith("dev.culebra.cli") || name.isEmpty();
      assertThat(descriptor.contains("exports " + name + ";"))
          .as("%s is exported", name)
          .isEqualTo(!hidden);
    }
  }

  private static void forbid(DescribedPredicate<JavaClass> from, DescribedPredicate<JavaClass> to) {
    noClasses()
        .that(from)
        .should()
        .dependOnClassesThat(to)
        .allowEmptyShould(true)
        .check(HAND_WRITTEN);
  }
}
