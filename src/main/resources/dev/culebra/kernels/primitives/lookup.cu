// Kernels that look elements of type A up by elements of type B.
namespace culebra {

#define FOR_EACH(i, count) \
  for (i64 i = i64(blockIdx.x) * blockDim.x + threadIdx.x; i < (count); i += i64(gridDim.x) * blockDim.x)

// The number of leading elements that meet a test.
template <class Test> __device__ i64 partition_point(const A* sorted, i64 length, Test test) {
  i64 low = 0;
  while (length > 0) {
    i64 half = length / 2;
    bool before = test(sorted[low + half]);
    low += before ? half + 1 : 0;
    length = before ? length - half - 1 : half;
  }
  return low;
}

enum Search { LOWER_BOUND, UPPER_BOUND, CONTAINS };

extern "C" __global__ void search(const A* sorted, i64 length, const B* queries, i64 count, int what, C* out) {
  FOR_EACH(i, count) {
    auto key = sort_key(A(queries[i]));
    i64 bound = partition_point(
        sorted, length, [=](A there) { return what == UPPER_BOUND ? sort_key(there) <= key : sort_key(there) < key; });
    out[i] = C(what == CONTAINS ? bound < length && sort_key(sorted[bound]) == key : bound);
  }
}

extern "C" __global__ void scatter(A* target, i64 target_stride, u64 length, const B* indices, i64 index_stride,
                                   i64 count, const A* in, i64 in_stride) {
  FOR_EACH(i, count) {
    i64 index = i64(indices[i * index_stride]);
    if (u64(index) < length) target[index * target_stride] = in[i * in_stride];
  }
}

// The quotient is rounded, so the edges have the last word.
static __device__ int even_bin(f64 x, f64 lower, f64 upper, int bins) {
  if (!(x >= lower && x < upper)) return -1;
  f64 range = upper - lower;
  int bin = op_min(bins - 1, int((x - lower) / range * bins));
  while (x < lower + range * bin / bins) bin--;
  while (bin + 1 < bins && x >= lower + range * (bin + 1) / bins) bin++;
  return bin;
}

// A block counts in shared memory if it was given room there, and adds that to the totals at its end.
extern "C" __global__ void histogram(const A* samples, i64 stride, i64 count, int channels, int bins, const A* edges,
                                     f64 lower, f64 upper, int shared_counts, u64* counts) {
  extern __shared__ u32 own[];
  for (int i = threadIdx.x; i < shared_counts; i += blockDim.x) own[i] = 0;
  __syncthreads();
  FOR_EACH(i, count) {
    A sample = samples[i * stride];
    int bin = edges ? int(partition_point(edges, bins + 1, [=](A edge) { return edge <= sample; })) - 1
                    : even_bin(f64(sample), lower, upper, bins);
    if (bin < 0 || bin >= bins) continue;
    if (channels > 1) bin += int(i % channels) * bins;
    if (shared_counts > 0) atomicAdd(own + bin, 1u);
    else atomicAdd(counts + bin, 1ULL);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < shared_counts; i += blockDim.x) {
    if (own[i] > 0) atomicAdd(counts + i, u64(own[i]));
  }
}

}  // namespace culebra
