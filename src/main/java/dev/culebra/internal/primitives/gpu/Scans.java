package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Strided;

/** Launches the scans and selections, which each read their input once. */
final class Scans {
  // The values of BY_KEY.
  static final int SCAN = 1;
  static final int REDUCE = 2;

  /** A link has a cache line to itself: blocks that poll a shared one are a fifth slower. */
  private static final int LINK_WORDS = 16;

  private Scans() {}

  /** A thread takes {@code rounds} packs of neighbours, whose widest type has so many bytes. */
  static PortableSource chained(PortableSource source, int rounds, int widest) {
    return source
        .with("ROUNDS", rounds)
        .with("PACK", Math.min(4, 16 / widest))
        .with("LINK_WORDS", LINK_WORDS);
  }

  static PortableSource scan(ElementKind kind, Program operator) {
    Program wide = operator.widened();
    // Wide sums need the registers of a fourth block.
    int blocks = wide.code().resultKind().byteSize() == Long.BYTES ? 3 : 4;
    PortableSource source =
        PortableSource.of("scan.cu", 256, kind).operator(wide).with("BLOCKS", blocks);
    return chained(source, 8, kind.byteSize());
  }

  static PortableSource byKey(ElementKind key, Program operator, int form) {
    ElementKind kind = operator.code().resultKind();
    PortableSource source =
        PortableSource.of("scan.cu", 256, kind, Elements.unsigned(key))
            .operator(operator.widened())
            .with("BY_KEY", form);
    return chained(source, 4, Math.max(kind.byteSize(), key.byteSize()));
  }

  static PortableSource select(Program test) {
    PortableSource source = PortableSource.of("select.cu", 256).function(test);
    // As many rounds as fit in 48 KiB of shared memory.
    return chained(source, 11, test.code().inputs().getFirst().byteSize());
  }

  /** {@return whether an element's flag is {@code wanted}, or if that is -1, is not 0} */
  static Program flagTest(ElementKind kind, int wanted) {
    Node flag = Program.parameter(1, ElementKind.U8);
    Node equal = flag.compare(Op.EQUAL, flag.constant(Math.max(0, wanted)));
    return Program.of(
        equal.apply(Op.XOR, flag.constant(wanted < 0 ? 1 : 0)), Program.parameter(0, kind), flag);
  }

  private static int tiles(PortableSource source, long count) {
    return Launcher.tiles(
        count, (long) source.threads() * source.get("ROUNDS") * source.get("PACK"));
  }

  private static long newChain(Launcher on, PortableSource source, long count) {
    return on.zeroed((tiles(source, count) + 1L) * LINK_WORDS * Long.BYTES);
  }

  private static long[] struct(Seed seed) {
    return new long[] {
      seed.isPresent() ? 1 : 0, seed.exclusive() ? 1 : 0, seed.address(), seed.bits()
    };
  }

  static void scan(Launcher on, Strided in, Program operator, Seed seed, Strided out) {
    PortableSource source = scan(in.kind(), operator);
    long record = operator.code().resultKind() == in.kind() ? 0 : on.call().errorRecord();
    long chain = newChain(on, source, in.length());
    on.launch(source, "scan")
        .arg(in.address())
        .arg(in.length())
        .words(struct(seed))
        .words(operator.arguments())
        .arg(chain)
        .arg(out.address())
        .words(record, record == 0 ? 0 : QueuedError.SUM.withLimit(Elements.greatest(in.kind())))
        .run(tiles(source, in.length()), source.threads());
  }

  static void scanByKey(
      Launcher on, Strided keys, Strided in, Program operator, Seed seed, Strided out) {
    PortableSource source = byKey(keys.kind(), operator, SCAN);
    long chain = newChain(on, source, in.length());
    on.launch(source, "scan_by_key")
        .arg(keys.address())
        .arg(keys.kind().isIntegral() ? 0 : 1)
        .arg(in.address())
        .arg(in.length())
        .words(struct(seed))
        .words(operator.arguments())
        .arg(chain)
        .arg(out.address())
        .run(tiles(source, in.length()), source.threads());
  }

  static void reduceByKey(Launcher on, Pairs in, Program operator, Pairs out, Strided runs) {
    long count = in.keys().length();
    PortableSource source = byKey(in.keys().kind(), operator, REDUCE);
    long chain = newChain(on, source, count);
    on.launch(source, "reduce_by_key")
        .arg(in.keys().address())
        .arg(in.keys().kind().isIntegral() ? 0 : 1)
        .arg(in.values().address())
        .arg(in.values().stride() == 0 ? 1 : 0)
        .arg(count)
        .words(operator.arguments())
        .arg(chain)
        .arg(out.keys().address())
        .arg(out.values().address())
        .arg(runs.address())
        .run(tiles(source, count), source.threads());
  }

  static void select(
      Launcher on,
      Strided in,
      Strided flags,
      Program test,
      Strided start,
      Strided out,
      Strided count) {
    PortableSource source = select(test);
    long chain = newChain(on, source, in.length());
    on.launch(source, "select_if")
        .arg(in.address())
        .arg(flags.address())
        .arg(in.length())
        .words(test.arguments())
        .arg(start.address())
        .arg(chain)
        .arg(out.address())
        .arg(count.address())
        .run(tiles(source, in.length()), source.threads());
  }
}
