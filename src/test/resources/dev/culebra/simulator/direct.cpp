// A cuDSS at its least helpful: it eliminates from the last row to the first, never exchanges
// pivots, and replaces a tiny one without a word. Like the real one, it keeps to the stream of the
// analysis, whatever stream its handle is given later.
#include <map>

#include "numbers.h"
#include "simulator.h"

enum { ALLOC_FAILED = 2, EXECUTION_FAILED = 5 };
enum { ANALYSIS = 3, FACTORIZATION = 4 };
enum { INFO = 0, LU_NNZ = 1, PERM_REORDER_ROW = 4, DIAG = 8, MEMORY_ESTIMATES = 12 };

struct Allocator {
  void* context;
  int (*allocate)(void*, void**, size_t, Stream*);
  int (*free)(void*, void*, size_t, Stream*);
};

struct DirectHandle {
  Stream* stream = nullptr;
  Allocator memory;
};

struct Matrix {
  int64_t rows, cols;
  int *offsets, *columns;
  void* values;
  bool is_complex, is_definite;

  int64_t bandwidth() const {
    int widest = 0;
    for (int row = 0; row < rows; row++) widest = std::max(widest, row - columns[offsets[row]]);
    return widest + 1;
  }
  DoubleComplex get(int64_t i) const { return is_complex ? ((DoubleComplex*)values)[i] : ((double*)values)[i]; }
  void set(int64_t i, DoubleComplex value) const {
    if (is_complex) ((DoubleComplex*)values)[i] = value;
    else ((double*)values)[i] = value.real();
  }
};

struct Factors {
  Matrix a;
  std::vector<std::map<int, DoubleComplex>> rows;
  Stream* stream = nullptr;
  void* held = nullptr;
  int info = 0;

  void factorise() {
    rows.assign(a.rows, {});
    for (int row = a.rows - 1; row >= 0; row--) {
      auto& own = rows[row];
      for (int at = a.offsets[row]; at < a.offsets[row + 1]; at++) own[a.columns[at]] = a.get(at);
      for (auto entry = own.rbegin(); entry != own.rend() && entry->first > row;) {
        int done = entry->first;
        DoubleComplex factor = entry->second /= rows[done][done];
        for (auto [col, value] : rows[done]) {
          if (col < done) own[col] -= factor * value;
        }
        entry = std::make_reverse_iterator(own.find(done));
      }
      if (a.is_definite && !(own[row].real() > 0) && info == 0) info = a.rows - row;
      if (abs(own[row]) < 1e-13) own[row] = 1e-13;
    }
  }

  void solve(const Matrix& b, const Matrix& x, int64_t first) {
    for (int row = a.rows - 1; row >= 0; row--) {
      DoubleComplex rest = b.get(first + row);
      for (auto [col, value] : rows[row]) rest -= col > row ? value * x.get(first + col) : 0;
      x.set(first + row, rest);
    }
    for (int row = 0; row < a.rows; row++) {
      DoubleComplex rest = x.get(first + row);
      for (auto [col, value] : rows[row]) rest -= col < row ? value * x.get(first + col) : 0;
      x.set(first + row, rest / rows[row][row]);
    }
  }
};

extern "C" {

int cudssGetProperty(int property, int* value) { return *value = property == 1 ? 7 : 0, 0; }
int cudssCreate(DirectHandle** handle) { return *handle = counted(new DirectHandle), 0; }
int cudssDestroy(DirectHandle* handle) { return uncount(handle); }
int cudssSetStream(DirectHandle* handle, Stream* stream) { return handle->stream = stream, 0; }
int cudssSetDeviceMemHandler(DirectHandle* handle, Allocator* memory) { return handle->memory = *memory, 0; }
int cudssConfigCreate(int** config) { return *config = counted(new int), 0; }
int cudssConfigDestroy(int* config) { return uncount(config); }
int cudssDataCreate(DirectHandle*, Factors** data) { return *data = counted(new Factors), 0; }
int cudssMatrixDestroy(Matrix* matrix) { return uncount(matrix); }

int cudssDataDestroy(DirectHandle* handle, Factors* data) {
  if (data->stream && data->stream->destroyed) violation("cuDSS frees its factors on a destroyed stream");
  if (data->held) handle->memory.free(handle->memory.context, data->held, 0, data->stream);
  return uncount(data);
}

int cudssMatrixCreateDn(Matrix** matrix, int64_t rows, int64_t cols, int64_t, void* values, int type, int) {
  return *matrix = counted(new Matrix{rows, cols, nullptr, nullptr, values, type == 5}), 0;
}

int cudssMatrixCreateCsr(Matrix** matrix, int64_t rows, int64_t cols, int64_t, int* offsets, void*, int* columns,
                         void* values, int, int type, int symmetry, int, int) {
  return *matrix = counted(new Matrix{rows, cols, offsets, columns, values, type == 5, symmetry != 0}), 0;
}

int cudssExecute(DirectHandle* handle, int phase, int*, Factors* data, Matrix* a, Matrix* x, Matrix* b) {
  data->a = *a;
  if (phase == ANALYSIS) data->stream = handle->stream;
  Allocator memory = handle->memory;
  void *before = data->held, *nothing;
  if (memory.allocate(memory.context, &nothing, 0, data->stream) || nothing) return ALLOC_FAILED;
  if (memory.allocate(memory.context, &data->held, 8 * a->rows, data->stream)) return ALLOC_FAILED;
  if (before) memory.free(memory.context, before, 0, data->stream);
  if (phase == ANALYSIS) return 0;
  ENTER_OR(EXECUTION_FAILED);
  auto work = [=, x = *x, b = *b] {
    if (phase == FACTORIZATION) return data->factorise();
    for (int64_t col = 0; col < b.cols; col++) data->solve(b, x, col * b.rows);
  };
  return queue(data->stream, work) ? EXECUTION_FAILED : 0;
}

int cudssDataGet(DirectHandle*, Factors* data, int name, void* value, size_t, size_t*) {
  ENTER_OR(EXECUTION_FAILED);
  synchronize(data->stream);
  int64_t n = data->a.rows;
  Matrix pivots = data->a;
  pivots.values = value;
  if (name == INFO) *(int*)value = data->info;
  if (name == LU_NNZ) *(int64_t*)value = data->a.offsets[n];
  if (name == MEMORY_ESTIMATES) ((int64_t*)value)[1] = 8 * n * data->a.bandwidth();
  for (int row = 0; row < n; row++) {
    if (name == PERM_REORDER_ROW) ((int*)value)[row] = n - 1 - row;
    if (name == DIAG) pivots.set(row, data->rows[row][row]);
  }
  return 0;
}

}  // extern "C"
