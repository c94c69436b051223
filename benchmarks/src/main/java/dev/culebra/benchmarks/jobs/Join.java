package dev.culebra.benchmarks.jobs;

import dev.culebra.DeviceArray;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.primitives.Aggregate;
import dev.culebra.primitives.Distinct;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Selection;
import java.util.List;

/** Filters orders, joins them to customers, and groups them by account, on 64-bit keys. */
public final class Join extends Job {

  private final DeviceArray<I64> customer = load("o_key", I64.TYPE);
  private final Expr<F64> amount = Expr.of(load("o_amount", F64.TYPE));
  private final Expr<I32> day = Expr.of(load("o_day", I32.TYPE));
  private final DeviceArray<I64> id = load("c_id", I64.TYPE);
  private final DeviceArray<I64> account = load("c_account", I64.TYPE);

  public Join(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    Selection kept = p.filter(day.atLeast(100).and(amount.greaterThan(0.2)));
    Distinct<I64> accounts = p.distinct(account);
    Expr<I64> group = Expr.of(accounts.codes()).take(0, kept.of(customer).positionIn(id), -1);
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, 3, accounts.keys().length());
    p.aggregateByIndex(
        group,
        Aggregate.sum(kept.of(amount), out.at(0, 0)),
        Aggregate.count(out.at(0, 1)),
        Aggregate.max(kept.of(amount), out.at(0, 2)));
    return List.of(p.evaluate(Expr.of(out).max(0).sumAll()));
  }
}
