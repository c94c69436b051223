package dev.culebra.internal.load;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One major version of a toolkit, in one place.
 *
 * @param root the folder that holds {@code bin} and {@code include}, if the install has them
 * @param origin what pointed at it, such as {@code CUDA_HOME}
 */
public record Install(
    Toolkit toolkit, int major, Path root, List<Path> libraryFolders, String origin) {

  /** {@return the install's folders of headers, CCCL's included; none if it has no headers} */
  public List<Path> includeFolders() {
    return Stream.of("targets/*/include", "include", "*/include")
        .map(pattern -> Platform.glob(root, pattern))
        .filter(folders -> !folders.isEmpty())
        .findFirst()
        .orElse(List.of())
        .stream()
        .flatMap(folder -> Stream.concat(Stream.of(folder), Platform.glob(folder, "cccl").stream()))
        .toList();
  }

  Optional<Path> find(Component component) {
    return Platform.find(libraryFolders, component.fileName(toolkit, major)).findFirst();
  }

  /** The files of the toolkit's main libraries that this install lacks. */
  List<String> missingFiles() {
    return toolkit.components().stream()
        .filter(component -> find(component).isEmpty())
        .map(component -> component.fileName(toolkit, major))
        .toList();
  }

  @Override
  public String toString() {
    return toolkit + " " + major + " in " + root + " (" + origin + ")";
  }
}
