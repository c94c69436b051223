package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.Sorted;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** A sparse product that lists its terms and sorts them, so that no row's length holds it up. */
final class SortedProduct {
  private SortedProduct() {}

  /** {@return the places of a b, or null if it has too many terms or entries} */
  static @Nullable Csr pattern(
      Job outer, Compressed a, Compressed b, long mostTerms, long mostEntries) {
    try (Job job = outer.nest()) {
      Terms terms = Terms.of(job, a, b);
      long count = terms.count;
      if (count > mostTerms) {
        return null;
      }
      Indices keys = terms.sort(job, Values.NONE).keys();
      Indices places = job.indices(count + 1, count);
      job.run(count, new MarkFirsts(keys, places));
      long entries = Counts.positions(job, places, count);
      if (entries > mostEntries) {
        return null;
      }
      Csr c = Csr.temporary(job, a.rows(), b.cols(), entries);
      job.run(
          Math.max(count, a.rows() + 1), new ListPlaces(keys, count, places, c.write(job.call())));
      outer.temporaryOwner("a product").adopt(c.keep(job).owner());
      return c;
    }
  }

  /** Sets the values of c. The sums are one product with a matrix that has a row for each. */
  static void values(Job outer, Compressed a, Compressed b, Compressed c) {
    if (c.nnz() == 0) {
      return;
    }
    try (Job job = outer.nest()) {
      Terms terms = Terms.of(job, a, b);
      long count = terms.count;
      Values products = job.values(count);
      Sorted sorted = terms.sort(job, products);
      Compressed sums =
          new Compressed(
              c.nnz(),
              count,
              count,
              job.indices(c.nnz() + 1, count),
              sorted.order(),
              job.values(count));
      job.run(count + 1, new ListSums(sorted.keys(), c, sums));
      SparseFamily.on(job).relax(job, Relaxation.product(sums, Values.NONE, products, c.values()));
    }
  }

  /** {@code starts} has the first term of each entry of a. */
  private record Terms(Compressed a, Compressed b, Indices starts, long count) {
    static Terms of(Job job, Compressed a, Compressed b) {
      Indices starts = job.keys(a.nnz() + 1);
      job.run(a.nnz(), new CountTerms(a, b, starts));
      return new Terms(a, b, starts, Counts.positions(job, starts, a.nnz()));
    }

    /** A term's key is its place when the product is read row by row. */
    Sorted sort(Job job, Values products) {
      Indices keys = job.keys(count);
      job.run(count, new ListTerms(this, keys, products));
      return Sorted.of(job, keys, count, Math.multiplyExact(a.rows(), b.cols()));
    }
  }

  @Cpp("counts.set(i, b.offsets[a.columns[i] + 1] - b.offsets[a.columns[i]]);\n")
  private record CountTerms(Compressed a, Compressed b, Indices counts) implements Step {
    @Override
    public void at(long i) {
      counts.set(i, b.end(a.columns().get(i)) - b.start(a.columns().get(i)));
    }
  }

  @Cpp(
      """
      const Compressed &a = terms.a, &b = terms.b;
      index_t left = terms.starts.lower_bound(1, a.nnz, i + 1) - 1;
      index_t right = b.offsets[a.columns[left]] + i - terms.starts[left];
      keys.set(i, a.row_of(left) * b.cols + b.columns[right]);
      if (products.address) products[i] = a.values[left] * b.values[right];
      """)
  private record ListTerms(Terms terms, Indices keys, Values products) implements Step {
    @Override
    public void at(long i) {
      Compressed a = terms.a;
      Compressed b = terms.b;
      long left = terms.starts.lowerBound(1, a.nnz(), i + 1) - 1;
      long right = b.start(a.columns().get(left)) + i - terms.starts.get(left);
      keys.set(i, a.rowOf(left) * b.cols() + b.columns().get(right));
      if (products.isPresent()) {
        products.set(i, a.values().get(left).times(b.values().get(right)));
      }
    }
  }

  @Cpp("marks.set(i, i == 0 || keys[i] != keys[i - 1]);\n")
  private record MarkFirsts(Indices keys, Indices marks) implements Step {
    @Override
    public void at(long i) {
      marks.set(i, i == 0 || keys.get(i) != keys.get(i - 1) ? 1 : 0);
    }
  }

  @Cpp(
      """
      if (i <= c.rows) c.offsets.set(i, places[keys.lower_bound(0, count, i * c.cols)]);
      if (i < count && places[i + 1] > places[i]) c.columns.set(places[i], keys[i] % c.cols);
      """)
  private record ListPlaces(Indices keys, long count, Indices places, Compressed c)
      implements Step {
    @Override
    public void at(long i) {
      if (i <= c.rows()) {
        c.offsets().set(i, places.get(keys.lowerBound(0, count, i * c.cols())));
      }
      if (i < count && places.get(i + 1) > places.get(i)) {
        c.columns().set(places.get(i), keys.get(i) % c.cols());
      }
    }
  }

  @Cpp(
      """
      if (i == sums.nnz) return sums.offsets.set(c.nnz, i);
      sums.values[i] = make_scalar(1);
      if (i == 0 || keys[i] != keys[i - 1]) sums.offsets.set(c.find(keys[i] / c.cols, keys[i] % c.cols), i);
      """)
  private record ListSums(Indices keys, Compressed c, Compressed sums) implements Step {
    @Override
    public void at(long i) {
      if (i == sums.nnz()) {
        sums.offsets().set(c.nnz(), i);
        return;
      }
      sums.values().set(i, Num.ONE);
      if (i == 0 || keys.get(i) != keys.get(i - 1)) {
        sums.offsets().set(c.find(keys.get(i) / c.cols(), keys.get(i) % c.cols()), i);
      }
    }
  }
}
