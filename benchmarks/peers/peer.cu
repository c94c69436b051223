// The benchmarks' work in plain C++ on the vendor's libraries. Inputs and digests follow Data.java,
// and the requests ProcessPeer.java.

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <functional>
#include <iostream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#define CHECK(call) \
  if (int status = (call)) throw std::runtime_error(#call " gave " + std::to_string(status))

namespace {

constexpr int SMALL_VECTOR = 256, CALLS_IN_A_BATCH = 100, BATCHED_LENGTH = 1000;
constexpr int TRANSFER_LENGTH = 32 << 20;
const double ONE = 1, ZERO = 0, SCALE = 1.001;

cudaStream_t stream;
cublasHandle_t blas;
cusparseHandle_t sparse;
cusolverDnHandle_t solver;

struct Work {
  std::function<void(int)> loop;
  std::function<double()> digest;
};

// Runs what was deferred, newest first, when it ends.
struct Scope {
  std::vector<std::function<void()>> deferred;

  ~Scope() {
    for (auto action = deferred.rbegin(); action != deferred.rend(); ++action) (*action)();
  }

  template <typename T>
  T* allocate(size_t length) {
    T* address;
    CHECK(cudaMallocAsync(&address, length * sizeof(T), stream));
    deferred.push_back([=] { cudaFreeAsync(address, stream); });
    return address;
  }

  template <typename Handle, typename Destroy>
  Handle own(Handle handle, Destroy destroy) {
    deferred.push_back([=] { destroy(handle); });
    return handle;
  }
};

std::unique_ptr<Scope> inputs;

void copy(void* to, const void* from, size_t bytes) {
  CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

template <typename T>
T* upload(const std::vector<T>& host) {
  T* address = inputs->allocate<T>(host.size());
  copy(address, host.data(), host.size() * sizeof(T));
  return address;
}

template <typename T>
__global__ void fill_with_noise(T* out, int length, int seed, T scale) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, h = (i + seed) * 0x9e3779b1u;
  h = (h ^ h >> 15) * 0x85ebca77u;
  if (i < length) out[i] = int(h ^ h >> 13) * scale;
}

template <typename T>
T* noise(int length, int seed, T scale) {
  T* out = inputs->allocate<T>(length);
  fill_with_noise<<<(length + 255) / 256, 256, 0, stream>>>(out, length, seed, scale);
  return out;
}

double* doubles(int length, int seed) { return noise(length, seed, 0x1p-31); }

template <typename T>
std::function<double()> digest(const T* values, int length) {
  return [=] {
    int step = length / 4096 | 1;
    std::vector<T> samples(length / step);
    CHECK(cudaMemcpy2D(samples.data(), sizeof(T), values, step * sizeof(T), sizeof(T),
                       samples.size(), cudaMemcpyDefault));
    double sum = 0;
    for (size_t i = 0; i < samples.size(); i++) sum += std::abs(samples[i] + 0.25) * (1 + i % 7);
    return sum;
  };
}

// `once` takes the number of the repetition.
template <typename Once>
Work repeat(Once once, std::function<double()> digest) {
  return {[=](int count) { for (int i = 0; i < count; i++) once(i); }, digest};
}

double alpha_of(int call) { return 0.001 * ((call & 7) + 1); }

// Dense

Work axpy() {
  double *x = doubles(SMALL_VECTOR, 1), *y = doubles(SMALL_VECTOR, 2);
  return repeat([=](int i) {
    double alpha = alpha_of(i);
    CHECK(cublasDaxpy(blas, SMALL_VECTOR, &alpha, x, 1, y, 1));
  }, digest(y, SMALL_VECTOR));
}

Work axpy_batch(bool as_graph) {
  Work calls = axpy();
  if (!as_graph) return repeat([=](int) { calls.loop(CALLS_IN_A_BATCH); }, calls.digest);
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  calls.loop(CALLS_IN_A_BATCH);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&replay, inputs->own(graph, cudaGraphDestroy)));
  inputs->own(replay, cudaGraphExecDestroy);
  return repeat([=](int) { CHECK(cudaGraphLaunch(replay, stream)); }, calls.digest);
}

Work gemv(int n) {
  double *a = doubles(n * n, 1), *x = doubles(n, 2), *y = doubles(n, 3);
  return repeat([=](int i) {
    double alpha = alpha_of(i);
    CHECK(cublasDgemv(blas, CUBLAS_OP_N, n, n, &alpha, a, n, x, 1, &ZERO, y, 1));
  }, digest(y, n));
}

Work gemm(int n) {
  double *a = doubles(n * n, 1), *b = doubles(n * n, 2), *c = doubles(n * n, 3);
  return repeat([=](int) {
    CHECK(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &ONE, a, n, b, n, &ZERO, c, n));
  }, digest(c, n * n));
}

Work scal_loop(int vectors) {
  double* all = doubles(vectors * BATCHED_LENGTH, 1);
  return repeat([=](int) {
    for (int v = 0; v < vectors; v++) {
      CHECK(cublasDscal(blas, BATCHED_LENGTH, &SCALE, all + v * BATCHED_LENGTH, 1));
    }
  }, digest(all, vectors * BATCHED_LENGTH));
}

// Memory

Work move(double* to, const double* from, int length) {
  return repeat([=](int) { copy(to, from, length * sizeof(double)); }, digest(to, length));
}

double* on_host(bool pinned, int seed) {
  double* host = pinned ? nullptr : inputs->own((double*)malloc(TRANSFER_LENGTH * 8L), free);
  if (pinned) {
    CHECK(cudaMallocHost(&host, TRANSFER_LENGTH * 8L));
    inputs->own(host, cudaFreeHost);
  }
  copy(host, doubles(TRANSFER_LENGTH, seed), TRANSFER_LENGTH * 8L);
  return host;
}

Work allocate() {
  return repeat([](int) {
    void* address;
    CHECK(cudaMallocAsync(&address, 1 << 20, stream));
    CHECK(cudaFreeAsync(address, stream));
  }, [] { return 0.0; });
}

// Primitives. Their workspace is allocated once.

template <typename Routine>
Work on_keys(int keys, int digested, Routine routine) {
  int *in = noise(keys, 1, 1), *out = inputs->allocate<int>(keys);
  size_t bytes = 0;
  CHECK(routine(nullptr, bytes, in, out));
  void* workspace = inputs->allocate<char>(bytes);
  return repeat([=](int) {
    size_t size = bytes;
    CHECK(routine(workspace, size, in, out));
  }, digest(out, digested));
}

#define CUB(function, ...) \
  [=](void* workspace, size_t& bytes, int* in, int* out) { \
    return cub::function(workspace, bytes, in, out, __VA_ARGS__, stream); \
  }

struct Xor {
  __device__ int operator()(int a, int b) const { return a ^ b; }
};

struct Positive {
  __device__ bool operator()(int a) const { return a > 0; }
};

// Sparse

struct Csr {
  int n, nnz, *offsets, *columns;
  double* values;

  cusparseSpMatDescr_t describe(Scope& scope) const {
    cusparseSpMatDescr_t matrix;
    CHECK(cusparseCreateCsr(&matrix, n, n, nnz, offsets, columns, values, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return scope.own(matrix, cusparseDestroySpMat);
  }

  cusparseDnVecDescr_t describe(Scope& scope, double* elements) const {
    cusparseDnVecDescr_t vector;
    CHECK(cusparseCreateDnVec(&vector, n, elements, CUDA_R_64F));
    return scope.own(vector, cusparseDestroyDnVec);
  }
};

Csr poisson3d(int side) {
  int n = side * side * side;
  std::vector<int> offsets{0}, columns;
  std::vector<double> values;
  columns.reserve(7 * n), values.reserve(7 * n);
  for (int row = 0; row < n; row++) {
    for (int step : {-side * side, -side, -1, 0, 1, side, side * side}) {
      if (step == 0 || row / std::abs(step) % side != (step < 0 ? 0 : side - 1)) {
        columns.push_back(row + step), values.push_back(step == 0 ? 6 : -1);
      }
    }
    offsets.push_back(columns.size());
  }
  return {n, offsets.back(), upload(offsets), upload(columns), upload(values)};
}

std::function<void()> product(const Csr& a, double* x, double* y) {
  auto with = [matrix = a.describe(*inputs), in = a.describe(*inputs, x),
               out = a.describe(*inputs, y)](auto function, auto last) {
    CHECK(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, matrix, in, &ZERO, out,
                   CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t bytes;
  with(cusparseSpMV_bufferSize, &bytes);
  void* workspace = inputs->allocate<char>(bytes);
  with(cusparseSpMV_preprocess, workspace);
  return [=] { with(cusparseSpMV, workspace); };
}

std::function<void()> triangular_solve(Scope& scope, const Csr& a, bool lower, double* x, double* y) {
  auto matrix = a.describe(scope);
  auto fill = lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
  auto diagonal = lower ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
  CHECK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  CHECK(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  cusparseSpSVDescr_t plan;
  CHECK(cusparseSpSV_createDescr(&plan));
  scope.own(plan, cusparseSpSV_destroyDescr);
  auto with = [=, in = a.describe(scope, x), out = a.describe(scope, y)](auto function, auto... last) {
    CHECK(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, matrix, in, out, CUDA_R_64F,
                   CUSPARSE_SPSV_ALG_DEFAULT, plan, last...));
  };
  size_t bytes;
  with(cusparseSpSV_bufferSize, &bytes);
  with(cusparseSpSV_analysis, scope.allocate<char>(bytes));
  return [=] { with(cusparseSpSV_solve); };
}

// Factors a copy of the values, and gives what applies the factors. For a single factorisation,
// finding levels costs more than it saves.
std::function<void()> ilu0(Scope& scope, const Csr& a, double* x, double* y) {
  Csr lu = a;
  lu.values = scope.allocate<double>(a.nnz);
  copy(lu.values, a.values, a.nnz * sizeof(double));
  cusparseMatDescr_t kind;
  csrilu02Info_t info;
  CHECK(cusparseCreateMatDescr(&kind));
  CHECK(cusparseCreateCsrilu02Info(&info));
  scope.own(kind, cusparseDestroyMatDescr), scope.own(info, cusparseDestroyCsrilu02Info);
  auto with = [&](auto function, auto... last) {
    CHECK(function(sparse, a.n, a.nnz, kind, lu.values, a.offsets, a.columns, info, last...));
  };
  int bytes, pivot;
  with(cusparseDcsrilu02_bufferSize, &bytes);
  void* workspace = scope.allocate<char>(bytes);
  with(cusparseDcsrilu02_analysis, CUSPARSE_SOLVE_POLICY_NO_LEVEL, workspace);
  CHECK(cusparseXcsrilu02_zeroPivot(sparse, info, &pivot));
  with(cusparseDcsrilu02, CUSPARSE_SOLVE_POLICY_NO_LEVEL, workspace);
  CHECK(cusparseXcsrilu02_zeroPivot(sparse, info, &pivot));
  double* between = scope.allocate<double>(a.n);
  return [lower = triangular_solve(scope, lu, true, x, between),
          upper = triangular_solve(scope, lu, false, between, y)] { lower(), upper(); };
}

std::function<void()> cg(const Csr& a, double* b, double* x, int steps) {
  int n = a.n;
  double *r = doubles(n, 0), *p = doubles(n, 0), *q = doubles(n, 0);
  return [=, multiply = product(a, p, q)] {
    CHECK(cudaMemsetAsync(x, 0, n * sizeof(double), stream));
    copy(r, b, n * sizeof(double)), copy(p, b, n * sizeof(double));
    double rho, next, curvature;
    CHECK(cublasDdot(blas, n, r, 1, r, 1, &rho));
    for (int step = 0; step < steps && rho > 0; step++, rho = next) {
      multiply();
      CHECK(cublasDdot(blas, n, p, 1, q, 1, &curvature));
      double alpha = rho / curvature, minus_alpha = -alpha;
      CHECK(cublasDaxpy(blas, n, &alpha, p, 1, x, 1));
      CHECK(cublasDaxpy(blas, n, &minus_alpha, q, 1, r, 1));
      CHECK(cublasDdot(blas, n, r, 1, r, 1, &next));
      double beta = next / rho;
      CHECK(cublasDscal(blas, n, &beta, p, 1));
      CHECK(cublasDaxpy(blas, n, &ONE, r, 1, p, 1));
    }
  };
}

Work on_grid(const std::vector<std::string>& words) {
  const std::string& name = words[1];
  Csr a = poisson3d(std::stoi(words.at(2)));
  double *x = doubles(a.n, 1), *y = doubles(a.n, 2);
  std::function<void()> once = [=] {
    Scope factors;
    ilu0(factors, a, x, y)();
  };
  if (name == "spmv") once = product(a, x, y);
  if (name == "ilu0-apply") once = ilu0(*inputs, a, x, y);
  if (name == "cg") once = cg(a, x, y, std::stoi(words.at(3)));
  return repeat([=](int) { once(); }, digest(y, a.n));
}

// Factorisations

__global__ void symmetrise(const double* in, double* out, int n, double shift) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y;
  if (row < n) out[col * n + row] = in[col * n + row] + in[row * n + col] + (row == col) * shift;
}

// Each repetition copies the matrix, runs the routine, and reads its report.
Work factorisation(const std::string& name, int n) {
  double *input = doubles(n * n, 1), *a = doubles(n * n, 1), *extra = doubles(n, 1);
  symmetrise<<<dim3((n + 255) / 256, n), 256, 0, stream>>>(a, input, n, name == "cholesky" ? 150 : 0);
  int size, *info = inputs->allocate<int>(1);
  auto lower = CUBLAS_FILL_MODE_LOWER;
  auto vectors = CUSOLVER_EIG_MODE_VECTOR;
  CHECK(name == "cholesky" ? cusolverDnDpotrf_bufferSize(solver, lower, n, a, n, &size)
        : name == "lu"     ? cusolverDnDgetrf_bufferSize(solver, n, n, a, n, &size)
        : name == "qr"     ? cusolverDnDgeqrf_bufferSize(solver, n, n, a, n, &size)
                           : cusolverDnDsyevd_bufferSize(solver, vectors, lower, n, a, n, extra, &size));
  double* work = inputs->allocate<double>(size);
  auto log_determinant = [=] {
    std::vector<double> diagonal(n);
    CHECK(cudaMemcpy2D(diagonal.data(), 8, a, (n + 1) * 8, 8, n, cudaMemcpyDefault));
    double sum = 0;
    for (double each : diagonal) sum += std::log(std::abs(each));
    return name == "cholesky" ? 2 * sum : sum;
  };
  return repeat([=](int) {
    copy(a, input, sizeof(double) * n * n);
    CHECK(name == "cholesky" ? cusolverDnDpotrf(solver, lower, n, a, n, work, size, info)
          : name == "lu"     ? cusolverDnDgetrf(solver, n, n, a, n, work, (int*)extra, info)
          : name == "qr"     ? cusolverDnDgeqrf(solver, n, n, a, n, extra, work, size, info)
                             : cusolverDnDsyevd(solver, vectors, lower, n, a, n, extra, work, size, info));
    int report;
    copy(&report, info, sizeof report);
    CHECK(report);
  }, name == "eigh" ? digest(extra, n) : log_determinant);
}

Work open(const std::vector<std::string>& words) {
  const std::string& name = words.at(1);
  int size = words.size() > 2 ? std::stoi(words[2]) : 0;
  if (name == "axpy") return axpy();
  if (name == "axpy-loop" || name == "axpy-graph") return axpy_batch(name == "axpy-graph");
  if (name == "gemv") return gemv(size);
  if (name == "gemm") return gemm(size);
  if (name == "cholesky" || name == "lu" || name == "qr" || name == "eigh") return factorisation(name, size);
  if (name == "scal-batch") return scal_loop(size);
  if (name == "copy") return move(doubles(size, 2), doubles(size, 1), size);
  if (name == "upload" || name == "upload-pinned") {
    return move(doubles(TRANSFER_LENGTH, 2), on_host(name != "upload", 1), TRANSFER_LENGTH);
  }
  if (name == "download") return move(on_host(false, 2), doubles(TRANSFER_LENGTH, 1), TRANSFER_LENGTH);
  if (name == "allocate") return allocate();
  if (name == "sort") return on_keys(size, size, CUB(DeviceRadixSort::SortKeys, size, 0, 32));
  if (name == "scan") return on_keys(size, size, CUB(DeviceScan::InclusiveSum, size));
  if (name == "scan-xor") return on_keys(size, size, CUB(DeviceScan::InclusiveScan, Xor(), size));
  if (name == "reduce") return on_keys(size, 1, CUB(DeviceReduce::Sum, size));
  if (name == "select") {
    int* count = inputs->allocate<int>(1);
    return on_keys(size, size / 4, CUB(DeviceSelect::If, count, size, Positive()));
  }
  return on_grid(words);
}

double answer(const std::vector<std::string>& words, std::vector<Work>& works) {
  CHECK(cudaStreamSynchronize(stream));
  if (words[0] == "open") return works.push_back(open(words)), works.size() - 1;
  if (words[0] == "release") return works.clear(), inputs = std::make_unique<Scope>(), 0;
  Work& work = works.at(std::stoi(words.at(1)));
  if (words[0] == "digest") return work.digest();
  auto began = std::chrono::steady_clock::now();
  work.loop(std::stoi(words.at(2)));
  CHECK(cudaStreamSynchronize(stream));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void start() {
  cudaMemPool_t pool;
  uint64_t keep_all = UINT64_MAX;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cublasCreate(&blas));
  CHECK(cublasSetStream(blas, stream));
  CHECK(cusolverDnCreate(&solver));
  CHECK(cusolverDnSetStream(solver, stream));
  CHECK(cusparseCreate(&sparse));
  CHECK(cusparseSetStream(sparse, stream));
  inputs = std::make_unique<Scope>();
}

}  // namespace

int main() {
  start();
  std::vector<Work> works;
  for (std::string line; std::getline(std::cin, line); std::fflush(stdout)) {
    std::vector<std::string> words;
    std::istringstream fields(line);
    for (std::string word; std::getline(fields, word, '\t');) words.push_back(word);
    try {
      std::printf("%.17g\n", answer(words, works));
    } catch (const std::exception& e) {
      std::printf("error: %s\n", e.what());
    }
  }
  inputs.reset();
}
