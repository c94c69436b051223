// Solves each system of a stack, or finds its determinant, in one pass: it scales, pivots and
// estimates the condition. MemberLu.java does the same on the host, and explains the method.
//
// With an ORDER, a thread keeps a matrix in its registers, so every index must be a constant once
// the loops are unrolled. Otherwise a block shares one, IN_SHARED memory or in global memory.

#define UNROLLED _Pragma("unroll")

// A matrix's threads all run STEPS and SCAN whole, and share out EACH and CELLS. They share ROWS
// along x, and `subtract` shares the columns along y.
#if ORDER
#define STEPS(i, from, to) UNROLLED for (int i = from; i < to; i++)
#define SCAN STEPS
#define EACH STEPS
#define ROWS STEPS
#define CELLS(i, rows, j, cols) STEPS(j, 0, cols) STEPS(i, 0, rows)
HELPER void barrier() {}
HELPER bool any_thread(bool vote) { return vote; }
#else
#define STEPS(i, from, to) LOOP for (int i = from; i < to; i++)
#define SCAN(i, from, to) _Pragma("unroll 4") for (int i = from; i < to; i++)
#define EACH(i, from, to) \
  LOOP for (int i = from + threadIdx.y * blockDim.x + threadIdx.x; i < to; i += blockDim.x * blockDim.y)
#define ROWS(i, from, to) LOOP for (int i = from + threadIdx.x; i < to; i += blockDim.x)
#define CELLS(i, rows, j, cols) ROWS(i, 0, rows) _Pragma("unroll 4") for (int j = threadIdx.y; j < cols; j += down)
HELPER void barrier() { __syncthreads(); }
HELPER bool any_thread(bool vote) { return __syncthreads_or(vote); }
#endif

constexpr bool SINGLE = sizeof(real_t) == 4;
constexpr real_t EPSILON = SINGLE ? 0x1p-23 : 0x1p-52, LEAST_PIVOT = SINGLE ? 0x1p-126 : 0x1p-1022;
constexpr int NO_FAULT = 0x7fffffff;

struct alignas(16) ErrorRecord {
  index_t first, number;
};

HELPER real_t larger_part(scalar_t a) { return fmax(fabs(real_part(a)), fabs(imag_part(a))); }
HELPER scalar_t shifted(scalar_t a, int power) { return make_scalar(ldexp(real_part(a), power), ldexp(imag_part(a), power)); }
HELPER double clamped(double a, double low, double high) { return fmin(fmax(a, low), high); }
HELPER scalar_t noise(int i) { return make_scalar((real_t)(int)(scramble(scramble(i + 1)) >> 37) * (real_t)0x1p-23 - 1); }

template <class T> HELPER int exponent_of(T size) { return size > 0 ? ilogb(size) : 0; }

struct Span {
  int least, most;
  METHOD int spread() const { return most - least; }
};

struct Lu {
#if ORDER
  static constexpr int n = ORDER, ld = ORDER, group = 1;
  double columnWeights[ORDER], rowWeights[ORDER], speeds[ORDER];
  int rowPowers[ORDER], columnPowers[ORDER], order[ORDER];
  scalar_t a[ORDER * ORDER], inverses[ORDER], y[2 * ORDER];
#else
  int n, ld, group, down;
  double *columnWeights, *rowWeights, *speeds;
  int *rowPowers, *columnPowers, *order;
  scalar_t *a, *inverses, *y;

  // GpuStacks counts these bytes.
  METHOD Lu(int rows, int sides, void* room) : n(rows), ld(rows | 1), group(sides), down(blockDim.y) {
    int padded = (n + 3) / 4 * 4;
    columnWeights = (double*)room, rowWeights = columnWeights + padded, speeds = rowWeights + padded;
    rowPowers = (int*)(speeds + padded), columnPowers = rowPowers + padded, order = columnPowers + padded;
    a = (scalar_t*)(order + padded), inverses = a + ld * n, y = inverses + n;
  }
#endif
  bool isScaled, isOdd;
  int spread, topPower;

  METHOD scalar_t& at(int i, int j) { return a[i + j * ld]; }

  // Element k of a run changes places with element p, which is not before it.
  template <class T> METHOD void exchange(T* run, int k, int p) {
    T held = run[k];
#if ORDER
    T taken = held;
    STEPS(i, 0, n) if (i > k) {
      T other = run[i];
      taken = i == p ? other : taken;
      run[i] = i == p ? held : other;
    }
    run[k] = taken;
#else
    run[k] = run[p], run[p] = held;
#endif
  }

  // Takes `factor` times row k from row i, in some columns.
  METHOD void subtract(scalar_t* m, int i, int k, scalar_t factor, int from, int to) {
#if ORDER
    STEPS(j, from, to) m[i + j * ld] = m[i + j * ld] - factor * m[k + j * ld];
#else
    int j = from + threadIdx.y;
    // Four loads are in flight, which the compiler dare not move past the stores.
    LOOP for (; j + 3 * down < to; j += 4 * down) {
      scalar_t next[4];
      UNROLLED for (int u = 0; u < 4; u++) next[u] = m[i + (j + u * down) * ld] - factor * m[k + (j + u * down) * ld];
      UNROLLED for (int u = 0; u < 4; u++) m[i + (j + u * down) * ld] = next[u];
    }
    LOOP for (; j < to; j += down) m[i + j * ld] = m[i + j * ld] - factor * m[k + j * ld];
#endif
  }

  // Gives this thread's first element that is not finite, as a fault.
  METHOD int load(Strided source) {
    bool byRows = !ORDER && greater(source.colStep, -source.colStep) < greater(source.rowStep, -source.rowStep);
    int fault = NO_FAULT;
    CELLS(p, n, q, n) {
      int i = byRows ? q : p, j = byRows ? p : q;
      scalar_t value = source.get(i, j);
      at(i, j) = value;
      if (!is_finite(value)) fault = min(fault, (i + j * n) * FAULTS + NOT_FINITE);
    }
    EACH(i, 0, n) order[i] = i;
    return fault;
  }

  METHOD Span span_of(const int* powers) {
    Span span = {powers[0], powers[0]};
    SCAN(i, 1, n) span = {min(span.least, powers[i]), span.most < powers[i] ? powers[i] : span.most};
    return span;
  }

  METHOD void equilibrate() {
    EACH(i, 0, n) {
      real_t row = 0, column = 0;
      SCAN(j, 0, n) row = fmax(row, larger_part(at(i, j))), column = fmax(column, larger_part(at(j, i)));
      rowPowers[i] = exponent_of(row), columnPowers[i] = exponent_of(column);
    }
    barrier();
    Span rows = span_of(rowPowers), columns = span_of(columnPowers);
    isScaled = rows.spread() > EVEN || columns.spread() > EVEN || columns.most >= SAFE || columns.least <= -SAFE;
    spread = 0, topPower = isScaled ? 0 : columns.most;
    if (!isScaled) return;

    EACH(j, 0, n) columnWeights[j] = speeds[j] = 1;
    barrier();
    int sweeps = (int)greater(2, lesser((rows.spread() + columns.spread()) / 2, MOST_SWEEPS));
    LOOP for (int sweep = 1; sweep <= sweeps; sweep++) {
      if (!any_thread(balance(sweep > 2))) break;
    }
    rows = span_of(rowPowers), columns = span_of(columnPowers);
    spread = rows.spread() + columns.spread();
    int middle = (columns.least + columns.most) / 2;
    barrier();
    EACH(i, 0, n) rowPowers[i] += middle, columnPowers[i] -= middle;
    barrier();
    CELLS(i, n, j, n) at(i, j) = shifted(at(i, j), -rowPowers[i] - columnPowers[j]);
    barrier();
  }

  // One sweep of Sinkhorn's iteration. It says whether a column of this thread's was far off.
  METHOD bool balance(bool gathering) {
    EACH(i, 0, n) {
      double sum = 0;
      SCAN(j, 0, n) sum += larger_part(at(i, j)) * columnWeights[j];
      sum = sum > 0 ? clamped(sum, 0x1p-1022, 0x1p1022) : 1;
      rowWeights[i] = 1 / sum, rowPowers[i] = ilogb(sum);
    }
    barrier();
    bool moving = false;
    EACH(j, 0, n) {
      double sum = 0;
      SCAN(i, 0, n) sum += larger_part(at(i, j)) * rowWeights[i];
      sum = fmin(sum, 0x1p1022);
      columnPowers[j] = exponent_of(sum);
      double step = sum > 0 ? sum * columnWeights[j] : 1;
      bool sameWay = gathering && (step - 1) * (speeds[j] - 1) > 0;
      speeds[j] = step * (sameWay ? clamped(speeds[j], 1 / MOST_MOMENTUM, MOST_MOMENTUM) : 1);
      columnWeights[j] = clamped(columnWeights[j] / speeds[j], 0x1p-1022, 0x1p1022);
      moving |= step > SETTLED || step < 1 / SETTLED;
    }
    return moving;
  }

  METHOD real_t length(const scalar_t* vector) {
    real_t sum = 0;
    SCAN(i, 0, n) sum += squared_magnitude(vector[i]);
    return sqrt(sum);
  }

  METHOD real_t largest_singular_value() {
    scalar_t *right = y, *left = y + ld;
    EACH(i, 0, n) right[i] = noise(i);
    barrier();
    EACH(i, 0, n) {
      scalar_t sum = make_scalar(0);
      SCAN(j, 0, n) sum = sum + at(i, j) * right[j];
      left[i] = sum;
    }
    barrier();
    real_t unit = 1 / length(left);
    EACH(j, 0, n) {
      scalar_t sum = make_scalar(0);
      SCAN(i, 0, n) sum = sum + conjugate(at(i, j)) * left[i];
      right[j] = unit * sum;
    }
    barrier();
    return length(right);
  }

  // Raises the pivots that are below `least`. It gives the first that is 0, as a fault.
  METHOD int factor(real_t least) {
    int fault = NO_FAULT;
    isOdd = false;
    STEPS(k, 0, n) {
      int p = k;
      real_t best = larger_part(at(k, k));
      scalar_t pivot = at(k, k);
      SCAN(i, k + 1, n) {
        scalar_t other = at(i, k);
        if (larger_part(other) > best) p = i, best = larger_part(other), pivot = other;
      }
      if (best < least) pivot = make_scalar(least);
      else if (best < LEAST_PIVOT) fault = min(fault, k * FAULTS + ZERO_PIVOT), pivot = make_scalar(1);
      scalar_t inverse = make_scalar(1) / pivot;
      isOdd ^= p != k;
      barrier();
      if (ORDER || p != k) {
        EACH(j, 0, n) exchange(a + j * ld, k, p);
        EACH(once, 0, 1) exchange(order, k, p), exchange(rowPowers, k, p);
        barrier();
      }
      EACH(once, 0, 1) inverses[k] = inverse;
      EACH(i, k + 1, n) at(i, k) = at(i, k) * inverse;
      barrier();
      ROWS(i, k + 1, n) subtract(a, i, k, at(i, k), k + 1, n);
      barrier();
    }
    return fault;
  }

  // Solves with one triangle of L U, or of its adjoint.
  template <bool LOWER, bool ADJOINT> METHOD void substitute(scalar_t* sides, int width) {
    constexpr bool HAS_PIVOTS = LOWER == ADJOINT;
    STEPS(step, 0, n - 1) {
      int k = LOWER ? step : n - 1 - step;
      ROWS(i, (LOWER ? k + 1 : 0), (LOWER ? n : k)) {
        scalar_t entry = ADJOINT ? at(k, i) : at(i, k);
        if (HAS_PIVOTS) entry = entry * inverses[k];
        subtract(sides, i, k, ADJOINT ? conjugate(entry) : entry, 0, width);
      }
      barrier();
    }
    if (HAS_PIVOTS) {
      CELLS(i, n, j, width) sides[i + j * ld] = sides[i + j * ld] * (ADJOINT ? conjugate(inverses[i]) : inverses[i]);
      barrier();
    }
  }

  template <bool ADJOINT> METHOD void solve(scalar_t* sides, int width) {
    substitute<true, ADJOINT>(sides, width);
    substitute<false, ADJOINT>(sides, width);
  }

  METHOD int judge(real_t largest) {
    scalar_t *right = y, *left = y + ld;
    bool grown = false;
    EACH(j, 0, n) {
      right[j] = noise(j);
      // Elements at most double at each step.
      if (n > 8) SCAN(i, 0, j + 1) grown |= larger_part(at(i, j)) * sqrt(EPSILON) > largest;
    }
    if (any_thread(grown)) return (n - 1) * FAULTS + GROWTH;
    solve<false>(right, 1);
    real_t unit = 1 / length(right);
    EACH(i, 0, n) left[i] = unit * right[i];
    barrier();
    solve<true>(left, 1);
    real_t excess = largest * length(left) * ((real_t)ROUNDINGS * EPSILON);
    if (unit > 0 && excess < 1) return NO_FAULT;

    if (unit > 0 && excess < ldexp((real_t)1, spread)) {
      EACH(k, 0, n) {
        real_t before = magnitude(left[k]), after = 0;
        SCAN(i, k + 1, n) before += magnitude(left[i]) * magnitude(at(i, k));
        SCAN(j, k, n) after += magnitude(at(k, j)) * magnitude(right[j]);
        speeds[k] = before * (after * unit);
      }
      barrier();
      double error = 0;
      SCAN(k, 0, n) error += speeds[k];
      if (error * EPSILON < MOST_ERROR) return NO_FAULT;
    }
    int weakest = 0;
    real_t least = larger_part(at(0, 0));
    SCAN(k, 1, n) if (larger_part(at(k, k)) < least) weakest = k, least = larger_part(at(k, k));
    return weakest * FAULTS + SINGULAR;
  }

  METHOD void solve_sides(Strided b, Strided x, bool identity, bool failed) {
    LOOP for (index_t first = 0; first < x.cols; first += group) {
      int width = ORDER ? 1 : (int)lesser(group, x.cols - first);
      barrier();
      CELLS(i, n, j, width) y[i + j * ld] = identity ? make_scalar(order[i] == first + j) : b.get(order[i], first + j);
      if (isScaled) CELLS(i, n, j, width) y[i + j * ld] = shifted(y[i + j * ld], -rowPowers[i]);
      barrier();
      solve<false>(y, width);
      if (isScaled) CELLS(i, n, j, width) y[i + j * ld] = shifted(y[i + j * ld], -columnPowers[i]);
      real_t nan = __int_as_float(0x7fc00000);
      CELLS(i, n, j, width) x.set(i, first + j, failed ? make_scalar(nan, nan) : y[i + j * ld]);
    }
  }

  METHOD void store_determinant(const Products& out, index_t item, bool zero) {
    scalar_t fraction = make_scalar(isOdd ? -1 : 1);
    int power = 0;
    STEPS(k, 0, n) {
      fraction = fraction * at(k, k);
      int carry = exponent_of(larger_part(fraction));
      fraction = shifted(fraction, -carry);
      power += carry + (isScaled ? rowPowers[k] + columnPowers[k] : 0);
    }
    real_t size = zero ? 0 : magnitude(fraction);
    out.values[item] = zero ? make_scalar(0) : shifted(fraction, power);
    out.signs[item] = zero ? make_scalar(0) : fraction / size;
    ((real_t*)out.logs.address)[item] = (real_t)(log(size) + power * 0.6931471805599453);
  }

  METHOD void report(const Systems& s, index_t item, int fault) {
    s.report.add(0, item * n * n * FAULTS + fault);
    // As op_report does.
    if (s.errorRecord && *(const volatile index_t*)s.errorRecord == 0) {
      *(ErrorRecord*)s.errorRecord = {fault % FAULTS == NOT_FINITE ? QUEUED_NOT_FINITE : QUEUED_SINGULAR, item};
    }
  }

  METHOD void run(const Systems& s, index_t item) {
    int fault = load(s.a.member(item));
    bool failed = any_thread(fault != NO_FAULT);
    isScaled = false;
    if (!failed) {
      equilibrate();
      if (!SOLVES) {
        bool zero = factor(0) != NO_FAULT;
        EACH(once, 0, 1) store_determinant(s.determinants, item, zero);
      } else {
        real_t largest = largest_singular_value();
        fault = factor(s.allowsSingular ? ldexp(EPSILON, topPower) : 0);
        if (fault == NO_FAULT && !s.allowsSingular) fault = judge(largest);
        failed = fault != NO_FAULT;
      }
    }
    if (fault != NO_FAULT) report(s, item, fault);
    if (SOLVES) solve_sides(s.b.member(item), s.x.member(item), !s.b.first.address, failed);
    barrier();
  }
};

#if ORDER
KERNEL __launch_bounds__(256) run(Systems s) {
  LOOP FOR_EACH(item, s.count) {
    Lu lu = {};
    lu.run(s, item);
  }
}
#else
struct alignas(16) Aligned {
  char bytes[16];
};

KERNEL __launch_bounds__(1024) run(Systems s, index_t group, char* rooms, index_t roomBytes) {
#if IN_SHARED
  extern __shared__ Aligned room[];
#else
  char* room = rooms + blockIdx.x * roomBytes;
#endif
  Lu lu((int)s.a.first.rows, (int)group, room);
  LOOP for (index_t item = blockIdx.x; item < s.count; item += gridDim.x) lu.run(s, item);
}
#endif
