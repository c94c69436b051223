// Applies Function to up to three strided inputs. With Operator, it folds the results instead.
namespace culebra {

typedef Function::Result Result;

struct Inputs {
  const Function::A* a; i64 a_stride;
  const Function::B* b; i64 b_stride;
  const Function::C* c; i64 c_stride;
  Constants<Function::constant_count> constants;

  __device__ Result operator()(i64 i) const {
    return Function::apply(constants, i,
                           Function::arity > 0 ? a[i * a_stride] : 0,
                           Function::arity > 1 ? b[i * b_stride] : 0,
                           Function::arity > 2 ? c[i * c_stride] : 0);
  }
};

#ifndef FOLDS

// Each thread has several loads in flight, which one at a time would not fill the memory's bandwidth.
extern "C" __global__ void transform(Inputs inputs, i64 count, Result* out, i64 out_stride) {
  for (i64 first = i64(blockIdx.x) * THREADS * ITEMS + threadIdx.x; first < count;
       first += i64(gridDim.x) * THREADS * ITEMS) {
    Result results[ITEMS];
#pragma unroll
    for (int item = 0; item < ITEMS; item++) results[item] = inputs(op_min(first + item * THREADS, count - 1));
#pragma unroll
    for (int item = 0; item < ITEMS; item++) {
      if (first + item * THREADS < count) out[(first + item * THREADS) * out_stride] = results[item];
    }
  }
}

#else

typedef Constants<Operator::constant_count> OperatorConstants;

// Gives thread 0 the fold of this block's share, which is not empty. It needs no identity element.
template <class Source> __device__ Result fold_block(const Source& source, i64 count, const OperatorConstants& k) {
  __shared__ Result totals[THREADS];
  i64 start = i64(blockIdx.x) * THREADS;
  i64 step = i64(gridDim.x) * THREADS;
  i64 i = start + threadIdx.x;
  if (i < count) {
    Result total = source(i);
    for (i += step; i + (ITEMS - 1) * step < count; i += ITEMS * step) {
      Result next[ITEMS];
#pragma unroll
      for (int item = 0; item < ITEMS; item++) next[item] = source(i + item * step);
#pragma unroll
      for (int item = 0; item < ITEMS; item++) total = Operator::apply(k, 0, total, next[item]);
    }
    for (; i < count; i += step) total = Operator::apply(k, 0, total, source(i));
    totals[threadIdx.x] = total;
  }
  for (unsigned half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half && start + threadIdx.x + half < count) {
      totals[threadIdx.x] = Operator::apply(k, 0, totals[threadIdx.x], totals[threadIdx.x + half]);
    }
  }
  return threadIdx.x == 0 ? totals[0] : Result();
}

extern "C" __global__ void fold_blocks(Inputs inputs, i64 count, OperatorConstants k, Result* partials) {
  Result total = fold_block(inputs, count, k);
  if (threadIdx.x == 0) partials[blockIdx.x] = total;
}

extern "C" __global__ void fold_partials(const Result* partials, i64 count, OperatorConstants k, u64 initial,
                                         Result* out) {
  Result total = fold_block([=](i64 i) { return partials[i]; }, count, k);
  if (threadIdx.x == 0) *out = Operator::apply(k, 0, from_bits<Result>(initial), total);
}

#endif

}  // namespace culebra
