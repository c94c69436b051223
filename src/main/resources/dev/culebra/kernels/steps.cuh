// Stands before the struct of a step, which is generated from its record.

#define METHOD __device__ __forceinline__

// Unrolling gains these loops little, and makes the first use wait much longer for the compiler.
#define LOOP _Pragma("unroll 1")

HELPER index_t lesser(index_t a, index_t b) { return a < b ? a : b; }
HELPER index_t greater(index_t a, index_t b) { return a > b ? a : b; }
HELPER bool is_finite(scalar_t a) { return isfinite(real_part(a)) && isfinite(imag_part(a)); }

// In double and then rounded, so that it agrees with the host's.
HELPER double size_of(scalar_t a) {
  return IS_COMPLEX ? (real_t)hypot((double)real_part(a), (double)imag_part(a)) : magnitude(a);
}

HELPER index_t scramble(unsigned long long index) {
  unsigned long long mask = (1ULL << 61) - 1, mixed = index * 0x9e3779b97f4a7c15ULL & mask;
  mixed = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9ULL & mask;
  return mixed ^ mixed >> 29;
}
