package dev.culebra;

import java.util.List;

/**
 * What {@link Device#survey()} found of CUDA, of HIP or of the host. It is immutable.
 *
 * @param platform {@code cuda}, {@code hip} or {@code host}
 * @param devices the devices that can be opened
 * @param libraries the file and version of each library that loaded
 * @param problems for whatever is missing, what was tried and how to get it
 */
public record PlatformReport(
    String platform,
    List<DeviceProperties> devices,
    List<String> libraries,
    List<String> problems) {
  /** Copies the lists. */
  public PlatformReport {
    devices = List.copyOf(devices);
    libraries = List.copyOf(libraries);
    problems = List.copyOf(problems);
  }
}
