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

// The same for a source that is best read along its rows, by blocks of 32 by 8 threads.
template <typename T>
HELPER void move_across(const char* source, index_t source_row, index_t source_column, char* target,
                        index_t target_row, index_t target_column, index_t rows, index_t columns,
                        T bits) {
  __shared__ T tile[32][33];
  int x = threadIdx.x;
  for (index_t left = 32 * (index_t)blockIdx.y; left < columns; left += 32 * (index_t)gridDim.y) {
    for (index_t top = 32 * (index_t)blockIdx.x; top < rows; top += 32 * (index_t)gridDim.x) {
#pragma unroll
      for (int k = 0, y = threadIdx.y; k < 4; k++, y += 8) {
        if (top + y < rows && left + x < columns) {
          tile[y][x] = *(const T*)(source + (top + y) * source_row + (left + x) * source_column);
        }
      }
      __syncthreads();
#pragma unroll
      for (int k = 0, y = threadIdx.y; k < 4; k++, y += 8) {
        if (top + x < rows && left + y < columns) {
          *(T*)(target + (top + x) * target_row + (left + y) * target_column) = (T)(tile[x][y] ^ bits);
        }
      }
      __syncthreads();
    }
  }
}

#define MOVE(how, width, T)                                                                   \
  KERNEL how##_##width(const char* source, index_t source_row, index_t source_column,         \
                       char* target, index_t target_row, index_t target_column, index_t rows, \
                       index_t columns, word_t low, word_t high) {                            \
    how(source, source_row, source_column, target, target_row, target_column, rows, columns,  \
        from_words<T>(low, high));                                                            \
  }
#define MOVES(width, T) MOVE(move, width, T) MOVE(move_across, width, T)

MOVES(1, unsigned char)
MOVES(2, unsigned short)
MOVES(4, unsigned int)
MOVES(8, word_t)
MOVES(16, sixteen_t)
