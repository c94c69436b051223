package dev.culebra.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Culebra in a JVM of its own, for settings that hold for a whole JVM. See {@link ProcessPeer}. */
final class ServedPeer {
  private final Peer peer = new CulebraPeer(Peers.GPU);
  private final List<Peer.Work> works = new ArrayList<>();

  private ServedPeer() {}

  static Peer start(Map<String, String> environment) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            ServedPeer.class.getName()));
    return new ProcessPeer(environment, command.toArray(String[]::new));
  }

  public static void main(String[] arguments) {
    ServedPeer served = new ServedPeer();
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(line -> System.out.println(served.answer(List.of(line.split("\t")))));
  }

  private double answer(List<String> words) {
    return switch (words.getFirst()) {
      case "open" -> {
        works.add(peer.open(words.subList(1, words.size())));
        yield works.size() - 1;
      }
      case "time" -> works.get(Integer.parseInt(words.get(1))).time(Integer.parseInt(words.get(2)));
      case "digest" -> works.get(Integer.parseInt(words.get(1))).digest();
      default -> {
        works.clear();
        peer.release();
        yield 0;
      }
    };
  }
}
