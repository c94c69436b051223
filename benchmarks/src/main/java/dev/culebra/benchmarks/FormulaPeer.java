package dev.culebra.benchmarks;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Integral;
import dev.culebra.kernel.Grid;
import dev.culebra.kernel.Kernel;
import dev.culebra.primitives.Aggregate;
import dev.culebra.primitives.Condition;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import dev.culebra.primitives.Order;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;

/** Whole jobs as formulas. The inputs follow {@code formulas.py}. */
final class FormulaPeer extends ArrayPeer {
  private static final long[] MATRIX = {65_536, 1024};
  private static final long ROWS = 50_000_000;
  private static final long LINE_ITEMS = 60_000_000;
  private static final int NEAREST = 10;

  FormulaPeer(String deviceId) {
    super(deviceId);
  }

  @Override
  public Work open(List<String> name) {
    return switch (name.getFirst()) {
      case "softmax" -> softmax();
      case "standardise" -> standardise();
      case "top" -> top();
      case "black-scholes" -> blackScholes();
      case "monte-carlo" -> monteCarlo();
      case "groups" -> groups(CulebraPeer.size(name));
      case "nearest" -> nearest();
      case "q1" -> q1();
      case "q6" -> q6();
      case "small" -> small();
      case "small-kernel" -> smallKernel();
      case "map" -> map(CulebraPeer.size(name));
      case "sum" -> sum(CulebraPeer.size(name));
      case "softplus" -> onOneCore(CulebraPeer.size(name), x -> Maths.log(Maths.exp(x).plus(1)));
      case "tanh" -> onOneCore(CulebraPeer.size(name), x -> x.times(Maths.tanh(x)));
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private Expr<F64> column(int seed, double mean, double reach, long rows) {
    return Expr.of(reals(F64.TYPE, seed, mean, reach, rows));
  }

  private <T extends Integral> Expr<T> whole(ElementType<T> type, int seed, int bound, long rows) {
    return Expr.of(stored(type, noise(seed, rows).shiftRightUnsigned(1).remainder(bound), rows));
  }

  private Work softmax() {
    Expr<F32> x = Expr.of(reals(F32.TYPE, 1, 0, 4, MATRIX));
    DeviceArray<F32> out = stream.allocateArray(F32.TYPE, MATRIX);
    Expr<F32> e = Maths.exp(x.minus(x.maxAlong(1)));
    return repeat(() -> p.evaluate(e.dividedBy(e.sumAlong(1)), out), out);
  }

  private Work standardise() {
    Expr<F32> x = Expr.of(reals(F32.TYPE, 1, 0, 4, MATRIX));
    DeviceArray<F32> out = stream.allocateArray(F32.TYPE, MATRIX);
    Expr<F32> scores = x.minus(x.meanAlong(0)).dividedBy(Maths.sqrt(x.varianceAlong(0)));
    return repeat(() -> p.evaluate(scores, out), out);
  }

  private Work top() {
    Expr<F32> x = Expr.of(reals(F32.TYPE, 1, 0, 1, 1000, 1_000_000));
    DeviceArray<F32> values = stream.allocateArray(F32.TYPE, 1000, NEAREST);
    DeviceArray<I64> indices = stream.allocateArray(I64.TYPE, 1000, NEAREST);
    return repeat(() -> p.topK(x, NEAREST, Order.DESCENDING, values, indices), values);
  }

  private Work blackScholes() {
    double rate = 0.02;
    double sigma = 0.3;
    Expr<F64> spot = column(1, 100, 20, ROWS);
    Expr<F64> strike = column(2, 100, 20, ROWS);
    Expr<F64> years = column(3, 1.25, 1, ROWS);
    Expr<F64> spread = Maths.sqrt(years).times(sigma);
    Expr<F64> d1 =
        Maths.log(spot.div(strike)).plus(years.times(rate + sigma * sigma / 2)).div(spread);
    Expr<F64> discounted = strike.times(Maths.exp(years.times(-rate)));
    Expr<F64> call =
        spot.times(Maths.normalCdf(d1)).minus(discounted.times(Maths.normalCdf(d1.minus(spread))));
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, ROWS);
    return repeat(() -> p.evaluate(call, out), out);
  }

  private Work monteCarlo() {
    Expr<F64> z = Draws.seeded(42).normal(F64.TYPE, 200_000_000);
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, 1);
    return repeat(() -> p.evaluate(Maths.exp(z.times(0.3)).minus(1).max(0).meanAll(), out), out);
  }

  private Work groups(int groups) {
    Expr<I32> index = whole(I32.TYPE, 2, groups, ROWS);
    Expr<F64> values = column(1, 1, 1, ROWS);
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, groups);
    return repeat(() -> p.sumByIndex(index, values, out), out);
  }

  private Work nearest() {
    DeviceMatrix<F32> points = reals(F32.TYPE, 1, 0, 1, 1_000_000, 128).asMatrix();
    DeviceMatrix<F32> queries = reals(F32.TYPE, 1 << 29, 0, 1, 1024, 128).asMatrix();
    DeviceMatrix<F32> scores = stream.allocateArray(F32.TYPE, 1024, 1_000_000).asMatrix();
    DeviceArray<F32> values = stream.allocateArray(F32.TYPE, 1024, NEAREST);
    DeviceArray<I64> indices = stream.allocateArray(I64.TYPE, 1024, NEAREST);
    Expr<F32> across = Expr.of(points.transposed());
    Expr<F32> distances = Expr.of(scores).plus(across.times(across).sumAlong(0));
    return repeat(
        () -> {
          stream.blas().gemm(-2, queries, points.transposed(), 0, scores);
          p.topK(distances, NEAREST, Order.ASCENDING, values, indices);
        },
        values);
  }

  private Work q1() {
    Expr<I32> date = whole(I32.TYPE, 1, 2500, LINE_ITEMS);
    Expr<I8> kind =
        whole(I8.TYPE, 2, 3, LINE_ITEMS).times(2).plus(whole(I8.TYPE, 3, 2, LINE_ITEMS));
    Expr<F64> quantity = column(4, 25, 24, LINE_ITEMS);
    Expr<F64> price = column(5, 1000, 900, LINE_ITEMS);
    Expr<F64> discount = column(6, 0.05, 0.05, LINE_ITEMS);
    Expr<F64> net = price.times(discount.negate().plus(1));
    Expr<F64> charge = net.times(column(7, 0.04, 0.04, LINE_ITEMS).plus(1));
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, 6, 6);
    return repeat(
        () ->
            p.aggregateByIndex(
                date.atMost(2400).select(kind, -1),
                Aggregate.sum(quantity, out.at(0, 0)),
                Aggregate.sum(price, out.at(0, 1)),
                Aggregate.sum(discount, out.at(0, 2)),
                Aggregate.sum(net, out.at(0, 3)),
                Aggregate.sum(charge, out.at(0, 4)),
                Aggregate.count(out.at(0, 5))),
        out);
  }

  private Work q6() {
    Expr<I32> date = whole(I32.TYPE, 1, 2500, LINE_ITEMS);
    Expr<F64> discount = column(6, 0.05, 0.05, LINE_ITEMS);
    Condition chosen =
        date.atLeast(365)
            .and(date.lessThan(730))
            .and(discount.atLeast(0.05))
            .and(discount.atMost(0.07))
            .and(column(4, 25, 24, LINE_ITEMS).lessThan(24));
    Expr<F64> revenue = chosen.select(column(5, 1000, 900, LINE_ITEMS).times(discount), 0).sumAll();
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, 1);
    return repeat(() -> p.evaluate(revenue, out), out);
  }

  private Work small() {
    Expr<F64> x = column(1, 0, 1, Data.SMALL_VECTOR);
    Expr<F64> y = column(2, 0, 1, Data.SMALL_VECTOR);
    Expr<F64> formula = x.times(y).plus(x).minus(2).abs().times(3);
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, Data.SMALL_VECTOR);
    return repeat(() -> p.evaluate(formula, out), out);
  }

  private Work smallKernel() {
    Kernel kernel =
        stream
            .kernels()
            .compile(
                "__global__ void f(double* x, double* y, double* out) { int i = threadIdx.x; out[i] = fabs(x[i] * y[i] + x[i] - 2) * 3; }",
                "f");
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, Data.SMALL_VECTOR);
    Object[] views = {
      reals(F64.TYPE, 1, 0, 1, Data.SMALL_VECTOR).asVector(),
      reals(F64.TYPE, 2, 0, 1, Data.SMALL_VECTOR).asVector(),
      out.asVector()
    };
    Grid grid = Grid.of(1, Data.SMALL_VECTOR);
    return repeat(() -> kernel.launch(stream, grid, views), out);
  }

  private Work map(int length) {
    Expr<F64> x = column(1, 0, 1, length);
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, length);
    return repeat(() -> p.evaluate(x.times(x).plus(1), out), out);
  }

  private Work sum(int length) {
    Expr<F64> x = column(1, 0, 1, length);
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, 1);
    return repeat(() -> p.evaluate(x.sumAll(), out), out);
  }

  /** The host's helpers are the common pool's threads, so those are kept waiting. */
  private Work onOneCore(int length, UnaryOperator<Expr<F32>> function) {
    Expr<F32> formula = function.apply(Expr.of(reals(F32.TYPE, 1, 0, 4, length)));
    DeviceArray<F32> out = stream.allocateArray(F32.TYPE, length);
    int helpers = ForkJoinPool.getCommonPoolParallelism();
    return repeat(
        () -> {
          Semaphore waiting = new Semaphore(0);
          Semaphore done = new Semaphore(0);
          for (int i = 0; i < helpers; i++) {
            ForkJoinPool.commonPool()
                .execute(
                    () -> {
                      waiting.release();
                      done.acquireUninterruptibly();
                    });
          }
          waiting.acquireUninterruptibly(helpers);
          try {
            p.evaluate(formula, out);
          } finally {
            done.release(helpers);
          }
        },
        out);
  }
}
