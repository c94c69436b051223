package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Launch;

/**
 * The text of a formula's kernel. Plans whose kernels read alike share the compiled code.
 *
 * @param leastBlocks how many blocks a processor must have registers for; 0 leaves that open
 * @param bits how wide its counters are
 * @param words how many arguments it has
 * @param linkWords the size of what its tiles pass to each other; 0 if it has no tiles
 */
record FormulaSource(
    String functions,
    String body,
    int threads,
    int leastBlocks,
    int pack,
    boolean rowsAreNearer,
    int bits,
    int words,
    int linkWords)
    implements KernelSource {
  /** As many as fit in a launch's parameters, beside a {@code Grid}. */
  static final int MOST_WORDS = Launch.MAX_BYTES / Long.BYTES - 12;

  /** The kernel that puts arguments in memory. */
  record Upload() implements KernelSource {
    @Override
    public String name() {
      return "upload.cu";
    }

    @Override
    public String text() {
      return KernelSource.define("WORDS", MOST_WORDS) + KernelSource.file("formula/upload.cu");
    }
  }

  boolean readsArgumentsFromMemory() {
    return words > MOST_WORDS;
  }

  @Override
  public String name() {
    return "a formula";
  }

  @Override
  public boolean contracts() {
    return false;
  }

  @Override
  public String text() {
    // The users' functions come first, so that no name of ours can change them.
    return KernelSource.file("operations.h")
        + "namespace culebra {\n"
        + functions
        + "typedef u"
        + bits
        + " Count;\n}\n"
        + KernelSource.define("THREADS", threads)
        + KernelSource.define("PACK", pack)
        + KernelSource.define("ROWS_ARE_NEARER", rowsAreNearer)
        + KernelSource.define("WORDS", words)
        + KernelSource.file("warps.cuh")
        + KernelSource.file("formula/places.cuh")
        + KernelSource.file("formula/folds.cuh")
        + KernelSource.file("formula/scans.cuh")
        + (linkWords == 0
            ? ""
            : KernelSource.define("LINK_WORDS", linkWords)
                + KernelSource.file("chain.cuh")
                + KernelSource.file("formula/tiles.cuh"))
        + "#line 1 \"formula\"\nnamespace culebra {\n"
        + (leastBlocks == 0
            ? "KERNEL"
            : "extern \"C\" __global__ void __launch_bounds__(THREADS, " + leastBlocks + ")")
        + " formula(Grid grid, "
        + (readsArgumentsFromMemory()
            ? "const Arguments* __restrict__ given) {\nconst Arguments& a = *given;\n"
            : "Arguments a) {\n")
        + body
        + "}}\n";
  }
}
