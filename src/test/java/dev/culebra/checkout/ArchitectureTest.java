package dev.culebra.checkout;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.culebra.ElementType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dependencies point one way: clients, the typed API, the back ends, the generated bindings. */
class ArchitectureTest {
  private static final JavaClasses HAND_WRITTEN =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/dev/culebra/ffi/"))
          .importUrl(ElementType.class.getProtectionDomain().getCodeSource().getLocation());

  private static final DescribedPredicate<JavaClass> CLIENTS =
      resideInAnyPackage("dev.culebra.cli..", "dev.culebra.io..", "dev.culebra.solve..");
  private static final DescribedPredicate<JavaClass> INTERNAL =
      resideInAPackage("dev.culebra.internal..");
  private static final DescribedPredicate<JavaClass> FFI = resideInAPackage("dev.culebra.ffi..");

  /** The one door through which the solvers reach their fused kernels. */
  private static final DescribedPredicate<JavaClass> FUSED =
      resideInAPackage("dev.culebra.internal.krylov..");

  @Test
  void clientsUseOnlyThePublicApi() {
    forbid(resideInAnyPackage("dev.culebra.cli..", "dev.culebra.io.."), INTERNAL.or(FFI));
    forbid(resideInAPackage("dev.culebra.solve.."), INTERNAL.and(not(FUSED)).or(FFI));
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
                "..internal.cuda..", "..internal.hip..", "..internal.gpu..", "..internal.host..")));
  }

  @Test
  void onlyAVendorsTableUsesItsBindings() {
    for (String vendor : List.of("cuda", "hip")) {
      forbid(
          not(resideInAPackage("dev.culebra.internal.." + vendor + "..")),
          resideInAPackage("dev.culebra.ffi." + vendor));
    }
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
