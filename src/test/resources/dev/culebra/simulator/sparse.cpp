// As much of cuSPARSE as has no fallback. An analysis remembers the handle that it last ran with.
#include "numbers.h"
#include "simulator.h"

enum { INVALID_ARGUMENT = 3, NOT_SUPPORTED = 10, EXECUTION_FAILED = 6 };

struct SparseHandle {
  Stream* stream = nullptr;
  bool destroyed = false;
};

struct Csr {
  int64_t rows, cols;
  int *offsets, *columns;
  void* values;
  int type;
  bool upper = false, unit = false;
  std::shared_ptr<Turns> workspace = std::make_shared<Turns>();
};

// A vector is one column.
struct Dense {
  int64_t rows, cols, row_step, col_step;
  void* values;

  template <class T> T& at(int64_t row, int64_t col) const { return ((T*)values)[row * row_step + col * col_step]; }
};

struct Analysis {
  SparseHandle* remembered = nullptr;
  bool boosts = false;
  double tolerance;
  DoubleComplex boost;
};

// Runs `work` on a zero of the type that a cudaDataType names.
template <class Work> static int in_type(int type, Work work) {
  return type == 0 ? work(0.f) : type == 1 ? work(0.) : type == 4 ? work(Complex()) : work(DoubleComplex());
}

static int run(SparseHandle* handle, std::function<void()> work, std::shared_ptr<Turns> turns = nullptr) {
  ENTER_OR(EXECUTION_FAILED);
  return queue(handle->stream, work, turns) ? EXECUTION_FAILED : 0;
}

static int multiply(SparseHandle* h, int op, void* alpha, Csr a, Dense b, void* beta, Dense c, void* buffer) {
  // No routine here asks for a workspace.
  if (AMD && buffer) return INVALID_ARGUMENT;
  return in_type(a.type, [&](auto zero) {
    using T = decltype(zero);
    return run(h, [=, first = *(T*)alpha, second = *(T*)beta] {
      for (int64_t col = 0; col < c.cols; col++) {
        for (int64_t row = 0; row < c.rows; row++) c.at<T>(row, col) = second == zero ? zero : second * c.at<T>(row, col);
        for (int64_t row = 0; row < a.rows; row++) {
          for (int at = a.offsets[row]; at < a.offsets[row + 1]; at++) {
            T value = op == 2 ? conjugate(((T*)a.values)[at]) : ((T*)a.values)[at];
            c.at<T>(op ? a.columns[at] : row, col) += first * value * b.at<T>(op ? row : a.columns[at], col);
          }
        }
      }
    }, a.workspace);
  });
}

static int solve(SparseHandle* h, Csr a, Dense b, Dense x, Analysis* analysis) {
  analysis->remembered = h;
  return in_type(a.type, [&](auto zero) {
    using T = decltype(zero);
    return run(h, [=] {
      for (int64_t i = 0; i < x.cols * a.rows; i++) {
        int64_t col = i / a.rows, row = a.upper ? a.rows - 1 - i % a.rows : i % a.rows;
        T rest = b.at<T>(row, col), pivot = 1;
        for (int at = a.offsets[row]; at < a.offsets[row + 1]; at++) {
          if (a.columns[at] == row) pivot = a.unit ? 1 : ((T*)a.values)[at];
          else if ((a.columns[at] > row) == a.upper) rest -= ((T*)a.values)[at] * x.at<T>(a.columns[at], col);
        }
        x.at<T>(row, col) = rest / pivot;
      }
    }, a.workspace);
  });
}

template <class T> static T* entry(T* values, int* offsets, int* columns, int row, int col) {
  for (int at = offsets[row]; at < offsets[row + 1]; at++) {
    if (columns[at] == col) return values + at;
  }
  return nullptr;
}

template <class T> static void factorise_lu(int n, T* values, int* offsets, int* columns, Analysis how) {
  for (int row = 0; row < n; row++) {
    for (int at = offsets[row]; columns[at] < row; at++) {
      values[at] /= *entry(values, offsets, columns, columns[at], columns[at]);
      for (int later = at + 1; later < offsets[row + 1]; later++) {
        if (T* above = entry(values, offsets, columns, columns[at], columns[later])) values[later] -= values[at] * *above;
      }
    }
    T* pivot = entry(values, offsets, columns, row, row);
    if (!how.boosts || !(std::abs(*pivot) < how.tolerance)) continue;
    if constexpr (std::is_floating_point_v<T>) *pivot = how.boost.real();
    else *pivot = T(how.boost);
  }
}

template <class T> static void factorise_cholesky(int n, T* values, int* offsets, int* columns, Analysis) {
  for (int row = 0; row < n; row++) {
    for (int at = offsets[row]; at < offsets[row + 1]; at++) {
      int col = columns[at];
      for (int left = offsets[row]; left < at; left++) {
        T* other = entry(values, offsets, columns, col, columns[left]);
        // As rocSPARSE does, wrongly.
        if (other) values[at] -= AMD ? conjugate(values[left]) * *other : values[left] * conjugate(*other);
      }
      values[at] = col == row ? T(std::sqrt(std::real(values[at]))) : values[at] / values[offsets[col + 1] - 1];
    }
  }
}

// With no pivoting at all.
template <class T> static void eliminate(int n, const T* lower, const T* main, const T* upper, T* x) {
  std::vector<T> pivots(main, main + n);
  for (int row = 1; row < n; row++) {
    T factor = lower[row] / pivots[row - 1];
    pivots[row] -= factor * upper[row - 1], x[row] -= factor * x[row - 1];
  }
  for (int row = n - 1; row >= 0; row--) x[row] = (row + 1 < n ? x[row] - upper[row] * x[row + 1] : x[row]) / pivots[row];
}

#define NOTHING(name) int cusparse##name() { ENTER_OR(EXECUTION_FAILED); return 0; }
#define MAKES(name, Type) int cusparse##name(Type** made) { ENTER_OR(EXECUTION_FAILED); return *made = counted(new Type), 0; }
#define DESTROYS(name, Type) int cusparse##name(Type* object) { ENTER_OR(EXECUTION_FAILED); return uncount(object); }
#define ANALYSIS(create, destroy)                                                                \
  MAKES(create, Analysis)                                                                        \
  int cusparse##destroy(Analysis* analysis) {                                                    \
    ENTER_OR(EXECUTION_FAILED);                                                                  \
    if (SparseHandle* h = analysis->remembered) {                                                \
      if (h->destroyed) violation("an analysis reads a handle that is gone");                    \
      if (h->stream->destroyed) violation("an analysis frees on a stream that is gone");         \
      if (h->stream->capture) h->stream->capture->ruined = true;                                 \
    }                                                                                            \
    return uncount(analysis);                                                                    \
  }
#define FACTORISATION(name, T, body)                                                                             \
  NOTHING(name##_bufferSize) NOTHING(name##_analysis)                                                            \
  int cusparse##name(SparseHandle* h, int n, int, void*, T* values, int* offsets, int* columns, Analysis* how) { \
    how->remembered = h;                                                                                         \
    return run(h, [=, copy = *how] { body(n, values, offsets, columns, copy); });                                \
  }
#ifdef NO_INCOMPLETE_FACTORS
#undef FACTORISATION
#define FACTORISATION(name, T, body)
#endif
#define ROUTINES(P, T, Real)                                                                                       \
  FACTORISATION(P##csrilu02, T, factorise_lu) FACTORISATION(P##csric02, T, factorise_cholesky)                     \
  int cusparse##P##csrilu02_numericBoost(SparseHandle*, Analysis* how, int, double* tolerance, T* value) {         \
    return how->boosts = true, how->tolerance = *tolerance, how->boost = *value, 0;                                \
  }                                                                                                                \
  NOTHING(P##gtsv2_bufferSizeExt) NOTHING(P##gtsv2StridedBatch_bufferSizeExt)                                      \
  int cusparse##P##gtsv2(SparseHandle* h, int n, int sides, T* lower, T* main, T* upper, T* b) {                   \
    return run(h, [=] { for (int i = 0; i < sides * n; i += n) eliminate(n, lower, main, upper, b + i); });        \
  }                                                                                                                \
  int cusparse##P##gtsv2StridedBatch(SparseHandle* h, int n, T* lower, T* main, T* upper, T* b, int count) {       \
    return run(h, [=] { for (int i = 0; i < count * n; i += n) eliminate(n, lower + i, main + i, upper + i, b + i); }); \
  }

extern "C" {

const char* cusparseGetErrorName(int) { return "CUSPARSE_STATUS_SIMULATED"; }
const char* cusparseGetErrorString(int) { return "simulated"; }
int cusparseCreate(SparseHandle** handle) {
  ENTER_OR(EXECUTION_FAILED);
  return synchronous_on_amd(), *handle = counted(new SparseHandle), 0;
}
int cusparseDestroySpMat(Csr* a) { ENTER_OR(EXECUTION_FAILED); return synchronous_on_amd(), uncount(a); }
int cusparseDestroy(SparseHandle* handle) { ENTER_OR(EXECUTION_FAILED); return live_objects--, handle->destroyed = true, 0; }
MAKES(CreateMatDescr, int) DESTROYS(DestroyMatDescr, int)
DESTROYS(DestroyDnVec, Dense) DESTROYS(DestroyDnMat, Dense)
ANALYSIS(CreateCsrilu02Info, DestroyCsrilu02Info) ANALYSIS(CreateCsric02Info, DestroyCsric02Info)
ANALYSIS(SpSV_createDescr, SpSV_destroyDescr) ANALYSIS(SpSM_createDescr, SpSM_destroyDescr)
NOTHING(SpMV_bufferSize) NOTHING(SpMM_bufferSize) NOTHING(Csr2cscEx2_bufferSize)
NOTHING(SpSV_bufferSize) NOTHING(SpSV_analysis) NOTHING(SpSM_bufferSize) NOTHING(SpSM_analysis)
EACH_PRECISION(ROUTINES)

int cusparseSetStream(SparseHandle* handle, Stream* stream) { ENTER_OR(EXECUTION_FAILED); return handle->stream = stream, 0; }

int cusparseCreateCsr(Csr** a, int64_t rows, int64_t cols, int64_t, int* offsets, int* columns, void* values, int, int,
                      int, int type) {
  ENTER_OR(EXECUTION_FAILED);
  return *a = counted(new Csr{rows, cols, offsets, columns, values, type}), 0;
}
int cusparseSpMatSetAttribute(Csr* a, int attribute, int* value) { return (attribute ? a->unit : a->upper) = *value, 0; }
int cusparseCreateDnMat(Dense** b, int64_t rows, int64_t cols, int64_t ld, void* values, int, int order) {
  ENTER_OR(EXECUTION_FAILED);
  return *b = counted(new Dense{rows, cols, order == 1 ? 1 : ld, order == 1 ? ld : 1, values}), 0;
}
int cusparseCreateDnVec(Dense** x, int64_t n, void* values) { return cusparseCreateDnMat(x, n, 1, n, values, 0, 1); }
int cusparseDnVecSetValues(Dense* x, void* values) { return x->values = values, 0; }
int cusparseDnMatSetValues(Dense* b, void* values) { return b->values = values, 0; }

int cusparseSpMV(SparseHandle* h, int op, void* alpha, Csr* a, Dense* x, void* beta, Dense* y, int, int, void* buffer) {
  return AMD && op ? NOT_SUPPORTED : multiply(h, op, alpha, *a, *x, beta, *y, buffer);
}
int cusparseSpMM(SparseHandle* h, int op, int op_b, void* alpha, Csr* a, Dense* b, void* beta, Dense* c, int, int,
                 void* buffer) {
  Dense seen = op_b ? Dense{b->cols, b->rows, b->col_step, b->row_step, b->values} : *b;
  return multiply(h, op, alpha, *a, seen, beta, *c, buffer);
}
int cusparseSpSV_solve(SparseHandle* h, int, void*, Csr* a, Dense* b, Dense* x, int, int, Analysis* analysis) {
  return solve(h, *a, *b, *x, analysis);
}
int cusparseSpSM_solve(SparseHandle* h, int, int, void*, Csr* a, Dense* b, Dense* x, int, int, Analysis* analysis) {
  return solve(h, *a, *b, *x, analysis);
}

int cusparseCsr2cscEx2(SparseHandle* h, int rows, int cols, int nnz, void* values, int* offsets, int* columns,
                       void* new_values, int* new_offsets, int* new_rows, int type) {
  return in_type(type, [&](auto zero) {
    using T = decltype(zero);
    return run(h, [=] {
      std::vector<int> next(cols + 1);
      for (int at = 0; at < nnz; at++) next[columns[at] + 1]++;
      for (int col = 0; col <= cols; col++) new_offsets[col] = col ? next[col] += next[col - 1] : 0;
      for (int row = 0; row < rows; row++) {
        for (int at = offsets[row]; at < offsets[row + 1]; at++) {
          int place = next[columns[at]]++;
          new_rows[place] = row, ((T*)new_values)[place] = ((T*)values)[at];
        }
      }
    });
  });
}
}
