package dev.culebra.benchmarks;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;

/** Starts each peer once, and only if a chosen row needs it. */
final class Peers implements AutoCloseable {
  static final String GPU = "cuda:0";

  /**
   * In the order of starting: the toolkit that Culebra loads is the one that JavaCPP then finds.
   */
  enum Kind {
    CPP("C++"),
    CUPY("CuPy"),
    TORCH("PyTorch"),
    COMPILED("compiled PyTorch"),
    JAX("JAX"),
    SCIPY("SciPy"),
    SUPERLU("SuperLU"),

    COLD("Culebra"),
    COLD_CUPY("CuPy"),
    CULEBRA("Culebra"),
    FORMULAS("Culebra"),
    JOBS("Culebra"),
    DENSE("Culebra"),
    SOLVERS("Culebra"),
    CLIFFS("Culebra"),
    DIRECT("Culebra"),
    HOST_DIRECT("Culebra"),
    CUDSS("cuDSS"),
    PLAIN_CUDSS("cuDSS with its defaults"),
    HOST_FORMULAS("Culebra"),
    BARE("jextract"),
    JAVACPP("JavaCPP"),
    HOST("Culebra"),
    OPENBLAS("OpenBLAS"),
    JDK("plain Java"),
    READER("Culebra");

    final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  private final Path home;
  private final Map<Kind, Peer> started = new EnumMap<>(Kind.class);

  Peers(Path home) {
    this.home = home;
  }

  Peer get(Kind kind) {
    return started.computeIfAbsent(kind, this::start);
  }

  private Peer start(Kind kind) {
    return switch (kind) {
      case CPP -> new ProcessPeer(Map.of(), home.resolve("target/peer").toString());
      case CUPY -> python("cupy_peer.py");
      case TORCH -> python("torch_peer.py");
      case COMPILED -> python("torch_peer.py", Map.of("COMPILED", "1"));
      case JAX -> python("jax_peer.py", Map.of("XLA_PYTHON_CLIENT_PREALLOCATE", "false"));
      case FORMULAS -> new FormulaPeer(GPU);
      case JOBS -> new JobPeer(GPU);
      case DENSE -> new DensePeer();
      case SOLVERS -> new SolverPeer(GPU);
      case CLIFFS -> new CliffPeer();
      case DIRECT -> new DirectPeer(GPU);
      case HOST_DIRECT -> new DirectPeer("host");
      case CUDSS -> new CudssPeer(true);
      case PLAIN_CUDSS -> new CudssPeer(false);
      case SUPERLU -> python("superlu_peer.py");
      case HOST_FORMULAS -> new FormulaPeer("host");
      case SCIPY -> python("scipy_peer.py");
      case COLD -> new ColdPeer(home.resolve("target"), ServedPeer::start);
      case COLD_CUPY ->
          new ColdPeer(home.resolve("target"), caches -> python("cupy_peer.py", caches));
      case CULEBRA -> new CulebraPeer(GPU);
      case BARE -> new BarePeer(GPU);
      case JAVACPP -> new JavaCppPeer();
      case HOST -> new CulebraPeer("host");
      case OPENBLAS -> new BarePeer("host");
      case JDK -> new JdkPeer();
      case READER -> new ReaderPeer();
    };
  }

  static String python() {
    return System.getenv().getOrDefault("PYTHON", "python3");
  }

  private Peer python(String script) {
    return python(script, Map.of());
  }

  private Peer python(String script, Map<String, String> environment) {
    return new ProcessPeer(
        environment, python(), "-B", home.resolve("peers").resolve(script).toString());
  }

  @Override
  public void close() {
    started.values().forEach(Peer::close);
  }
}
