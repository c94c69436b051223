package dev.culebra.benchmarks.jobs;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.I64;
import dev.culebra.io.Npy;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Order;
import dev.culebra.primitives.TopK;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ten best of a file's embeddings for each query, a chunk at a time. */
public final class Search extends Job {

  private static final int CHUNKS = 16;
  private static final int BEST = 10;

  private final Expr<F32> queries = Expr.of(load("queries", F16.TYPE), F32.TYPE);
  private final DeviceStream copies = stream.device().newStream();
  private final Npy file = Npy.open(file("embeddings"));

  public Search(Place place) throws IOException {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) throws IOException {
    long rows = file.shape()[0] / CHUNKS;
    List<DeviceArray<F16>> buffers =
        Stream.generate(() -> stream.allocateArray(F16.TYPE, rows, file.shape()[1]))
            .limit(2)
            .toList();
    List<TopK<F32>> parts = new ArrayList<>();
    for (int i = 0; i < CHUNKS; i++) {
      file.read(copies, i * rows, buffers.get(i % 2));
      parts.add(
          p.topK(
              queries.matmul(Expr.of(buffers.get(i % 2), F32.TYPE).transposed()),
              BEST,
              Order.DESCENDING));
    }
    TopK<F32> top =
        p.topK(Expr.concat(1, parts.stream().map(TopK::values).toList()), BEST, Order.DESCENDING);
    Expr<I64> within =
        Expr.concat(1, parts.stream().map(TopK::indices).toList()).takeAlong(1, top.indices());
    return List.of(
        top.values(), p.evaluate(Expr.of(top.indices()).dividedBy(BEST).times(rows).plus(within)));
  }
}
