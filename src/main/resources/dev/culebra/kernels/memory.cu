// Strided fills and copies, by the width of an element. Steps are in bytes.

typedef unsigned long long word_t;

struct alignas(16) sixteen_t {
  word_t low, high;
};

template <typename T>
HELPER T from_words(word_t low, word_t) { return (T)low; }
template <>
__device__ __forceinline__ sixteen_t from_words<sixteen_t>(word_t low, word_t high) { return {low, high}; }

HELPER sixteen_t operator^(sixteen_t a, sixteen_t b) { return {a.low ^ b.low, a.high ^ b.high}; }

// Writes bits ^ source, or just bits where there is no source.
template <typename T>
HELPER void move(const char* source, index_t source_row, index_t source_column, char* target,
                 index_t target_row, index_t target_column, index_t rows, index_t columns, T bits) {
  for (index_t column = (index_t)blockIdx.y * blockDim.y + threadIdx.y; column < columns;
       column += (index_t)gridDim.y * blockDim.y) {
    FOR_EACH(row, rows) {
      *(T*)(target + row * target_row + column * target_column) =
          source ? (T)(*(const T*)(source + row * source_row + column * source_column) ^ bits) : bits;
    }
  }
}

#define MOVE(name, T)                                                                          \
  KERNEL name(const char* source, index_t source_row, index_t source_column, char* target,     \
              index_t target_row, index_t target_column, index_t rows, index_t columns,        \
              word_t low, word_t high) {                                                       \
    move(source, source_row, source_column, target, target_row, target_column, rows, columns, \
         from_words<T>(low, high));                                                            \
  }

MOVE(move_1, unsigned char)
MOVE(move_2, unsigned short)
MOVE(move_4, unsigned int)
MOVE(move_8, word_t)
MOVE(move_16, sixteen_t)
