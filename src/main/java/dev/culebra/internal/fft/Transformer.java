package dev.culebra.internal.fft;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.fft.spi.FftBackend;
import dev.culebra.internal.fft.spi.Transform;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Region;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Brings a transform of any views to the packed forms that back ends take. An array that has such a
 * form in some order of its axes is used where it lies, and any other goes through scratch memory.
 */
public final class Transformer {
  private static final int MOST_AXES = 3;

  private final Job job;
  private final FftBackend backend;
  private final boolean inverse;

  /** The job has the complex type, and the operands have passed the gate. */
  public Transformer(Job job, boolean inverse) {
    this.job = job;
    this.backend = FftFamily.BACKEND.on(job.call());
    this.inverse = inverse;
  }

  /** The views are not empty. For a real transform, the last of the axes is the one halved. */
  public void run(Kind kind, Region in, Region out, List<Integer> axes) {
    int last = axes.isEmpty() || kind == Kind.COMPLEX ? -1 : axes.getLast();
    List<Integer> needed =
        axes.stream()
            .filter(axis -> axis == last || in.shape()[axis] > 1)
            .sorted(
                Comparator.comparing((Integer axis) -> axis == last)
                    .thenComparing(slowestFirst(in)))
            .toList();
    int split = Math.max(0, needed.size() - MOST_AXES);
    List<Integer> outer = needed.subList(0, split);
    List<Integer> inner = needed.subList(split, needed.size());
    if (needed.isEmpty()) {
      Moves.copy(job.call(), in, out);
    } else if (outer.isEmpty()) {
      once(kind, in, out, inner);
    } else if (kind == Kind.TO_REAL) {
      Region partial = Region.scratch(job.call(), in.kind(), in.shape());
      run(Kind.COMPLEX, in, partial, outer);
      once(kind, partial, out, inner);
    } else {
      once(kind, in, out, inner);
      run(Kind.COMPLEX, out, out, outer);
    }
  }

  private static Comparator<Integer> slowestFirst(Region view) {
    return Comparator.comparingLong(axis -> -Math.abs(view.steps()[axis]));
  }

  private void once(Kind kind, Region in, Region out, List<Integer> axes) {
    List<Integer> others =
        IntStream.range(0, in.shape().length)
            .boxed()
            .filter(axis -> !axes.contains(axis))
            .sorted(slowestFirst(in))
            .toList();
    boolean interleaved =
        kind == Kind.COMPLEX
            && !isPacked(in.permuted(joined(others, axes)))
            && isPacked(in.permuted(joined(axes, others)));
    int[] order = interleaved ? joined(axes, others) : joined(others, axes);
    long[] shape = (kind == Kind.TO_REAL ? out : in).shape();
    List<Long> lengths = axes.stream().map(axis -> shape[axis]).toList();
    long batch = others.stream().mapToLong(axis -> shape[axis]).reduce(1, Math::multiplyExact);
    packed(
        new Transform(kind, job.precision(), lengths, batch, interleaved),
        in.permuted(order),
        out.permuted(order));
  }

  private static int[] joined(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).mapToInt(Integer::intValue).toArray();
  }

  private boolean isPacked(Region view) {
    return view.isPacked() && view.address() % job.precision().byteSize() == 0;
  }

  /** The views' axes are in the transform's order. */
  private void packed(Transform transform, Region in, Region out) {
    Kind kind = transform.kind();
    Region target = isPacked(out) ? out : Region.scratch(job.call(), out.kind(), out.shape());
    boolean inPlace = kind == Kind.COMPLEX && isPacked(in) && in.address() == target.address();
    Region source = in;
    if (!inPlace && (!isPacked(in) || !backend.keepsInput(kind) || in.overlaps(target))) {
      source = kind == Kind.COMPLEX ? target : Region.scratch(job.call(), in.kind(), in.shape());
      Moves.copy(job.call(), in, source);
    }
    if (kind == Kind.TO_REAL) {
      HalfSpectra.symmetrise(job, transform, source.address());
    }
    backend.run(job.call(), transform, inverse, source.address(), target.address());
    if (inverse) {
      divide(target, transform.points());
    }
    if (!target.equals(out)) {
      Moves.copy(job.call(), target, out);
    }
  }

  private void divide(Region packed, long divisor) {
    ElementKind real = job.precision().real().kind();
    Region parts =
        Region.packed(
            real, packed.address(), packed.count() * packed.kind().byteSize() / real.byteSize());
    Node value = Layouts.view(parts);
    Evaluation.store(
        job.call(),
        value.apply(Op.MULTIPLY, value.constant(Elements.of(real, 1.0 / divisor))),
        parts);
  }
}
