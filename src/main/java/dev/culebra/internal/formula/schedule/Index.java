package dev.culebra.internal.formula.schedule;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A position on an axis, or an address: a constant, and a multiple of each of some terms. */
public final class Index {
  public static final Index ZERO = new Index(0, Map.of());

  private final long constant;
  private final Map<Term, Long> factors;
  private final long variables;
  private final int depth;
  private final int hash;

  private Index(long constant, Map<Term, Long> factors) {
    this.constant = constant;
    this.factors = factors;
    long used = 0;
    int nested = 0;
    for (Term term : factors.keySet()) {
      if (term instanceof Term.Variable variable) {
        used |= variable.bit();
      } else if (term instanceof Term.Element element) {
        used |= element.frame().variables();
        nested = Math.max(nested, element.frame().depth() + 1);
      } else if (term instanceof Term.Quotient quotient) {
        used |= quotient.dividend().variables;
        nested = Math.max(nested, quotient.dividend().depth + 1);
      }
    }
    variables = used;
    depth = nested;
    hash = 31 * factors.hashCode() + Long.hashCode(constant);
  }

  public static Index of(Term term) {
    return new Index(0, Map.of(term, 1L));
  }

  public long constant() {
    return constant;
  }

  /** {@return the terms, in the order in which they were added, with their multiples} */
  public Map<Term, Long> factors() {
    return factors;
  }

  public long factor(Term term) {
    return factors.getOrDefault(term, 0L);
  }

  /** {@return the bits of the variables that it depends on} */
  public long variables() {
    return variables;
  }

  /** {@return how deep its lookups and quotients nest} */
  int depth() {
    return depth;
  }

  public Index plus(long number) {
    return number == 0 ? this : new Index(constant + number, factors);
  }

  /** {@return this, and a multiple of another} */
  public Index plus(Index other, long multiple) {
    if (multiple == 0 || other.equals(ZERO)) {
      return this;
    } else if (multiple == 1 && equals(ZERO)) {
      return other;
    }
    Map<Term, Long> sum = new LinkedHashMap<>(factors);
    other.factors.forEach(
        (term, factor) -> sum.merge(term, factor * multiple, (a, b) -> a + b == 0 ? null : a + b));
    return new Index(constant + other.constant * multiple, sum);
  }

  public Index without(Term term) {
    return plus(of(term), -factor(term));
  }

  /**
   * {@return the quotient, with no division if the terms that it does not divide cannot change it}
   */
  Index over(long divisor) {
    Index whole = ZERO;
    long least = constant + factor(Term.UNROLLED);
    long most = least;
    for (Term term : without(Term.UNROLLED).factors.keySet()) {
      long factor = factor(term);
      if (factor % divisor == 0) {
        whole = whole.plus(of(term), factor / divisor);
      } else if (term instanceof Term.Variable variable) {
        least += Math.min(0, factor * (variable.size() - 1));
        most += Math.max(0, factor * (variable.size() - 1));
      } else {
        return of(new Term.Quotient(this, divisor));
      }
    }
    long carry = Math.floorDiv(least, divisor);
    if (carry != Math.floorDiv(most, divisor)) {
      return of(new Term.Quotient(this, divisor));
    }
    return constant == 0 ? whole.plus(of(Term.UNROLLED), carry) : whole.plus(carry);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Index that
            && hash == that.hash
            && constant == that.constant
            && factors.equals(that.factors));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
