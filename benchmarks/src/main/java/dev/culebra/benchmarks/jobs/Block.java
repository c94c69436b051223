package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.exp;
import static dev.culebra.primitives.Maths.normalCdf;
import static dev.culebra.primitives.Maths.sqrt;

import dev.culebra.BF16;
import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.primitives.Expr;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A causal transformer block in bfloat16. */
public final class Block extends Job {

  private final Map<String, Expr<F32>> w =
      Stream.of("x g1 g2 wqkv bqkv wo bo w1 b1 w2 b2".split(" "))
          .collect(
              Collectors.toMap(
                  name -> name,
                  name ->
                      Expr.of(
                          p.evaluateRounded(load("block_" + name, F32.TYPE), BF16.TYPE),
                          F32.TYPE)));

  public Block(Place place) {
    super(place);
  }

  private Expr<F32> weights(String name) {
    return Objects.requireNonNull(w.get(name));
  }

  private static Expr<F32> product(Expr<F32> a, Expr<F32> b) {
    return a.roundedTo(BF16.TYPE).matmul(b.roundedTo(BF16.TYPE));
  }

  private Expr<F32> linear(Expr<F32> x, String name) {
    return product(x, weights("w" + name).transposed())
        .plus(weights("b" + name))
        .roundedTo(BF16.TYPE);
  }

  private Expr<F32> normalised(Expr<F32> x, String gain) {
    return x.minus(x.meanAlong(-1))
        .dividedBy(sqrt(x.varianceAlong(-1).plus(1e-5)))
        .times(weights(gain));
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    long[] shape = weights("x").shape();
    Expr<F32> heads =
        linear(normalised(weights("x"), "g1"), "qkv")
            .reshape(shape[0], shape[1], 3, -1, 64)
            .permute(2, 0, 3, 1, 4);
    Expr<F32> scores =
        Expr.index(1, shape[1], shape[1])
            .atMost(Expr.index(0, shape[1], shape[1]))
            .select(
                product(heads.at(0, 0), heads.at(0, 1).transposed())
                    .roundedTo(BF16.TYPE)
                    .times(0.125),
                Float.NEGATIVE_INFINITY);
    Expr<F32> x =
        linear(
                product(exp(scores.minus(scores.logSumExpAlong(-1))), heads.at(0, 2))
                    .permute(0, 2, 1, 3)
                    .reshape(shape),
                "o")
            .plus(weights("x"));
    Expr<F32> hidden = linear(normalised(x, "g2"), "1");
    return List.of(
        p.evaluateRounded(linear(hidden.times(normalCdf(hidden)), "2").plus(x), BF16.TYPE));
  }
}
