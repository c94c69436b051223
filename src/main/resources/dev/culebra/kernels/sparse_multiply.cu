// Sparse times sparse: first the result's columns, and then its values, in an order that is the same
// in each run. A row of few terms has one thread, and any other a block.

typedef unsigned long long word_t;

constexpr int SHORT = 64, SHARED_SLOTS = 1024, SHARED_SUMS = 512;
constexpr word_t EMPTY = ~0ULL;

HELPER void defer(const Product& p, index_t row) {
  if (p.deferred.address) p.deferred.set(1 + atomicAdd((word_t*)p.deferred.address, 1ULL), row);
}

HELPER bool is_short(const Product& p, index_t row) {
  index_t first = p.a.offsets[row], end = p.a.offsets[row + 1], terms = 0;
  if (end - first > SHORT) return false;
  for (index_t left = first; left < end; left++) {
    index_t inner = p.a.columns[left];
    terms += p.b.offsets[inner + 1] - p.b.offsets[inner];
  }
  return terms <= SHORT;
}

template <class T>
HELPER int search(const T* ascending, int count, T wanted) {
  int low = 0;
  while (count > 0) {
    int half = count / 2;
    if (ascending[low + half] < wanted) low += half + 1, count -= half + 1;
    else count = half;
  }
  return low;
}

template <class Column>
HELPER void collect(const Product& p, index_t row) {
  Column columns[SHORT];
  int count = 0;
  LOOP for (index_t left = p.a.offsets[row], last = p.a.offsets[row + 1]; left < last; left++) {
    index_t inner = p.a.columns[left];
    int at = 0;
    LOOP for (index_t right = p.b.offsets[inner], end = p.b.offsets[inner + 1]; right < end; right++) {
      Column column = p.b.columns[right];
      LOOP while (at < count && columns[at] < column) at++;
      if (at < count && columns[at] == column) continue;
      LOOP for (int moved = count++; moved > at; moved--) columns[moved] = columns[moved - 1];
      columns[at] = column;
    }
  }
  if (p.lengths.address) return p.lengths.set(row, count);
  index_t start = p.c.offsets[row];
  LOOP for (int at = 0; at < count; at++) p.c.columns.set(start + at, columns[at]);
}

KERNEL short_columns(Product p) {
  LOOP FOR_EACH(row, p.a.rows) {
    if (!is_short(p, row)) defer(p, row);
    else if (p.b.columns.wide) collect<index_t>(p, row);
    else collect<int>(p, row);
  }
}

// Returns how many columns the row has, or more than `limit`. Each thread may pass that by one.
HELPER index_t insert_columns(const Product& p, index_t row, word_t* table, index_t slots, index_t limit) {
  __shared__ word_t count;
  const int lanes = p.lanes;
  __syncthreads();
  if (threadIdx.x == 0) count = 0;
  LOOP for (index_t slot = threadIdx.x; slot < slots; slot += blockDim.x) table[slot] = EMPTY;
  __syncthreads();
  auto has_room = [&] { return *(volatile word_t*)&count <= limit; };
  LOOP for (index_t left = p.a.offsets[row] + threadIdx.x / lanes, last = p.a.offsets[row + 1];
            left < last && has_room(); left += blockDim.x / lanes) {
    index_t inner = p.a.columns[left], end = p.b.offsets[inner + 1];
    LOOP for (index_t right = p.b.offsets[inner] + threadIdx.x % lanes; right < end && has_room(); right += lanes) {
      word_t column = p.b.columns[right], mixed = column * 0x9e3779b97f4a7c15ULL;
      LOOP for (index_t slot = mixed >> 24 & (slots - 1);; slot = (slot + 1) & (slots - 1)) {
        word_t seen = *(volatile word_t*)(table + slot);
        if (seen == EMPTY) seen = atomicCAS(table + slot, EMPTY, column);
        if (seen == EMPTY) atomicAdd(&count, 1ULL);
        if (seen == EMPTY || seen == column) break;
      }
    }
  }
  __syncthreads();
  return count;
}

HELPER void sort_bitonic(word_t* table, index_t slots) {
  LOOP for (index_t run = 2; run <= slots; run *= 2) {
    LOOP for (index_t gap = run / 2; gap > 0; gap /= 2) {
      LOOP for (index_t pair = threadIdx.x; pair < slots / 2; pair += blockDim.x) {
        index_t low = 2 * pair - (pair & (gap - 1));
        word_t first = table[low], second = table[low + gap];
        if ((first > second) == ((low & run) == 0)) table[low] = second, table[low + gap] = first;
      }
      __syncthreads();
    }
  }
}

HELPER void hash_rows(const Product& p, word_t* table) {
  const index_t limit = p.slots / 4 * 3;
  LOOP for (index_t item = blockIdx.x; item < p.rows[0]; item += gridDim.x) {
    index_t row = p.rows[1 + item];
    if (p.lengths.address) {
      index_t count = insert_columns(p, row, table, p.slots, limit - 1);
      if (threadIdx.x == 0) count < limit ? p.lengths.set(row, count) : defer(p, row);
      continue;
    }
    index_t start = p.c.offsets[row], count = p.c.offsets[row + 1] - start, slots = 2;
    if (count >= limit) continue;
    while (slots * 3 < count * 4) slots *= 2;
    insert_columns(p, row, table, slots, count);
    sort_bitonic(table, slots);
    LOOP for (index_t at = threadIdx.x; at < count; at += blockDim.x) p.c.columns.set(start + at, table[at]);
  }
}

KERNEL long_columns(Product p) {
  __shared__ word_t table[SHARED_SLOTS];
  if (p.room) hash_rows(p, (word_t*)p.room + blockIdx.x * p.slots);
  else hash_rows(p, table);
}

KERNEL short_values(Product p) {
  LOOP FOR_EACH(row, p.a.rows) {
    index_t start = p.c.offsets[row], count = p.c.offsets[row + 1] - start;
    if (count > SHORT || !is_short(p, row)) {
      defer(p, row);
      continue;
    }
    wide_t sums[SHORT];
    LOOP for (int at = 0; at < count; at++) sums[at] = {};
    LOOP for (index_t left = p.a.offsets[row], last = p.a.offsets[row + 1]; left < last; left++) {
      index_t inner = p.a.columns[left];
      scalar_t factor = p.a.values[left];
      int at = 0;
      LOOP for (index_t right = p.b.offsets[inner], end = p.b.offsets[inner + 1]; right < end; right++) {
        index_t column = p.b.columns[right];
        LOOP while (at < count && p.c.columns[start + at] != column) at++;
        if (at == count) p.report.add(0, row);
        else sums[at] = sums[at] + to_wide(scaled(factor, p.b.values[right]));
      }
    }
    LOOP for (int at = 0; at < count; at++) p.c.values[start + at] = from_wide(sums[at]);
  }
}

// Each team of threads has its own copy of the sums, and adds one row of b at a time.
template <class Find>
HELPER void add_row(const Product& p, index_t row, index_t count, int teams, wide_t* sums, Find find) {
  const int lanes = blockDim.x / teams, team = threadIdx.x / lanes;
  const index_t last = p.a.offsets[row + 1];
  LOOP for (index_t at = threadIdx.x; at < teams * count; at += blockDim.x) sums[at] = {};
  LOOP for (index_t first = p.a.offsets[row]; first < last; first += teams) {
    index_t right = 0, end = 0;
    scalar_t factor = {};
    if (first + team < last) {
      index_t inner = p.a.columns[first + team];
      factor = p.a.values[first + team];
      right = p.b.offsets[inner] + threadIdx.x % lanes, end = p.b.offsets[inner + 1];
    }
    __syncthreads();
    LOOP for (; right < end; right += lanes) {
      wide_t term = to_wide(scaled(factor, p.b.values[right]));
      index_t at = find(p.b.columns[right]);
      if (at < 0) p.report.add(0, row);
      else sums[team * count + at] = sums[team * count + at] + term;
    }
  }
  __syncthreads();
  LOOP for (index_t at = threadIdx.x; at < count; at += blockDim.x) {
    wide_t sum = sums[at];
    LOOP for (int other = 1; other < teams; other++) sum = sum + sums[other * count + at];
    p.c.values[p.c.offsets[row] + at] = from_wide(sum);
  }
  __syncthreads();
}

KERNEL long_values(Product p) {
  __shared__ wide_t sums[SHARED_SUMS];
  __shared__ index_t columns[SHARED_SUMS];
  LOOP for (index_t item = blockIdx.x; item < p.rows[0]; item += gridDim.x) {
    index_t row = p.rows[1 + item], start = p.c.offsets[row], count = p.c.offsets[row + 1] - start;
    if (count > SHARED_SUMS) {
      add_row(p, row, count, 1, (wide_t*)p.room + start, [&](index_t column) { return p.c.find(row, column) - start; });
      continue;
    }
    LOOP for (int at = threadIdx.x; at < count; at += blockDim.x) columns[at] = p.c.columns[start + at];
    int teams = blockDim.x / p.lanes;
    while (teams * count > SHARED_SUMS) teams /= 2;
    add_row(p, row, count, teams, sums, [&](index_t column) {
      int at = search(columns, (int)count, column);
      return at < count && columns[at] == column ? at : -1;
    });
  }
}
