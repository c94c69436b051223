package dev.culebra.cli;

import dev.culebra.Device;
import dev.culebra.DeviceProperties;
import dev.culebra.PlatformReport;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "devices",
    description = "List every device and library, and what was tried for a missing one.")
final class DevicesCommand extends Reporting implements Runnable {
  @Override
  public void run() {
    List<PlatformReport> platforms = Device.survey();
    var all = platforms.stream().flatMap(platform -> platform.devices().stream());
    report(
        new Json()
            .put("devices", all.map(DevicesCommand::toJson).toList())
            .put("platforms", platforms.stream().map(DevicesCommand::toJson).toList()),
        platforms.stream().flatMap(DevicesCommand::toLines).toList());
  }

  private static Stream<String> toLines(PlatformReport platform) {
    Stream<String> devices =
        platform.devices().isEmpty()
            ? Stream.of(row(platform.platform(), "not available"))
            : platform.devices().stream().map(device -> row(device.id(), summary(device)));
    Stream<String> details =
        Stream.concat(platform.libraries().stream(), platform.problems().stream());
    return Stream.concat(devices, details.flatMap(String::lines).map(line -> "  " + line));
  }

  private static String summary(DeviceProperties device) {
    return String.format(
        Locale.ROOT,
        "%s, %s, %d processors, %.1f GiB",
        device.name(),
        device.architecture(),
        device.processors(),
        device.memoryBytes() / 0x1p30);
  }

  private static Json toJson(DeviceProperties device) {
    return new Json()
        .put("id", device.id())
        .put("name", device.name())
        .put("architecture", device.architecture())
        .put("processors", device.processors())
        .put("memory_bytes", device.memoryBytes());
  }

  private static Json toJson(PlatformReport platform) {
    return new Json()
        .put("platform", platform.platform())
        .put("available", !platform.devices().isEmpty())
        .put("libraries", platform.libraries())
        .put("problems", platform.problems());
  }
}
