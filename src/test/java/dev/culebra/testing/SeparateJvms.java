package dev.culebra.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs each class of the conformance suite in a JVM of its own, which a crash or a hang ends alone.
 */
public final class SeparateJvms {
  private static final Pattern CHOSEN =
      Pattern.compile(System.getProperty("culebra.test.classes", ""));

  private SeparateJvms() {}

  /** Returns a test for each class, all of which have run. */
  public static List<DynamicTest> run(String device, Map<String, String> environment)
      throws Exception {
    var tests = new ArrayList<DynamicTest>();
    int atOnce = Math.ceilDiv(Runtime.getRuntime().availableProcessors(), 2);
    try (ExecutorService pool = Executors.newFixedThreadPool(atOnce)) {
      for (String name : conformanceClasses()) {
        Future<Command> run = pool.submit(() -> runClass(name, device, environment));
        tests.add(
            dynamicTest(name, () -> assertThat(run.get().status()).as("exit status").isZero()));
      }
    }
    return tests;
  }

  private static Command runClass(String testClass, String device, Map<String, String> environment)
      throws Exception {
    ProcessBuilder child = Command.java("-ea", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("culebra.") && !name.equals(Command.PREFIX))
        .forEach(name -> child.command().add("-D" + name + "=" + System.getProperty(name)));
    child.command().add("-Dculebra.test.device=" + device);
    child.command().add("org.junit.platform.console.ConsoleLauncher");
    child.command().addAll(List.of("execute", "--details=summary", "--disable-ansi-colors"));
    child.command().addAll(List.of("--disable-banner", "--select-class", testClass));
    child.environment().putAll(environment);
    Command run = Command.run(child);
    System.out.println(testClass + ": " + counts(run.out()));
    if (run.status() != 0) {
      System.out.println(run.out() + run.err());
    }
    return run;
  }

  private static String counts(String summary) {
    return summary
        .lines()
        .filter(line -> line.matches("\\[ +[1-9]\\d* tests (successful|failed|aborted|skipped).*"))
        .map(line -> line.replaceAll("\\[ +| +]", ""))
        .collect(Collectors.joining(", "));
  }

  private static List<String> conformanceClasses() throws Exception {
    Path classes =
        Path.of(DeviceTest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    var names = new ArrayList<String>();
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(f -> f.toString().endsWith("Test.class")).sorted().toList()) {
        String name = classes.relativize(file).toString().replace(".class", "").replace('/', '.');
        Class<?> type = Class.forName(name, false, DeviceTest.class.getClassLoader());
        if (CHOSEN.matcher(name).find()
            && DeviceTest.class.isAssignableFrom(type)
            && !Modifier.isAbstract(type.getModifiers())) {
          names.add(name);
        }
      }
    }
    return names;
  }
}
