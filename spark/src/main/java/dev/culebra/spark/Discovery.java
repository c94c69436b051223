package dev.culebra.spark;

import static java.util.stream.Collectors.joining;

import dev.culebra.Device;
import dev.culebra.PlatformReport;
import java.util.List;

/** Prints this machine's GPUs in the form that Spark expects of a discovery script. */
final class Discovery {
  private Discovery() {}

  public static void main(String[] arguments) {
    List<PlatformReport> gpus =
        Device.survey().stream().filter(report -> !report.platform().equals("host")).toList();
    String found = resource(gpus);
    if (gpus.stream().allMatch(report -> report.devices().isEmpty())) {
      gpus.forEach(report -> report.problems().forEach(System.err::println));
    }
    System.out.println(found);
  }

  /** An address is a whole device id, such as cuda:1, so it names the vendor too. */
  static String resource(List<PlatformReport> platforms) {
    return platforms.stream()
        .flatMap(report -> report.devices().stream())
        .map(device -> '"' + device.id() + '"')
        .collect(joining(", ", "{\"name\": \"gpu\", \"addresses\": [", "]}"));
  }
}
