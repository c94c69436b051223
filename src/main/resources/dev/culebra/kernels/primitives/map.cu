// Applies Function to up to three strided inputs. With FOLDS, it folds the results with Operator,
// whose own type may be wider.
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

typedef Operator::Result Sum;

// Gives thread 0 the fold of this block's share, which is not empty.
template <class Source> HELPER Sum fold_block(const Source& source, i64 count, const Binary<Operator>& op) {
  i64 start = i64(blockIdx.x) * THREADS;
  Sum sum = fold_every<Sum>(source, start + threadIdx.x, i64(gridDim.x) * THREADS, count, op);
  return fold_threads(sum, op_min(count - start, i64(THREADS)), op);
}

KERNEL fold_blocks(Inputs inputs, i64 count, Binary<Operator> op, Sum* partials) {
  Sum sum = fold_block(inputs, count, op);
  if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

KERNEL fold_partials(const Sum* partials, i64 count, Binary<Operator> op, u64 initial, Result* out) {
  Sum sum = fold_block([=](i64 i) { return partials[i]; }, count, op);
  if (threadIdx.x == 0) *out = Result(op(Sum(from_bits<Result>(initial)), sum));
}

#endif

}  // namespace culebra
