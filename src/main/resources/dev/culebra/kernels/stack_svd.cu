// The SVD of each matrix of a batch, by a block. Hestenes's method rotates pairs of columns until
// all are orthogonal, and the same rotations turn the identity, which stands below them, into V.
// No matrix is wide, and the largest element of each is from 1 to 2, or 0.

#define EACH(i, count) LOOP for (int i = threadIdx.x; i < (count); i += blockDim.x)

constexpr real_t EPSILON = sizeof(real_t) == 4 ? 0x1p-23 : 0x1p-52;

// A column that is no longer than this is only rounding, and may never become orthogonal.
constexpr real_t NEGLIGIBLE = EPSILON / 16;
constexpr int MOST_SWEEPS = 60;

HELPER scalar_t dot(const scalar_t* p, const scalar_t* q, int m) {
  scalar_t sum = make_scalar(0);
  for (int i = 0; i < m; i++) sum = sum + conjugate(p[i]) * q[i];
  return sum;
}

HELPER real_t length_of(const scalar_t* p, int m) { return sqrt(real_part(dot(p, p, m))); }

// Makes the first m elements of two columns orthogonal. It says whether they were not.
HELPER bool rotate(scalar_t* p, scalar_t* q, int m, int height) {
  real_t pp = 0, qq = 0;
  scalar_t pq = make_scalar(0);
  for (int i = 0; i < m; i++) {
    pp += squared_magnitude(p[i]), qq += squared_magnitude(q[i]);
    pq = pq + conjugate(p[i]) * q[i];
  }
  real_t size = magnitude(pq), first = sqrt(pp), second = sqrt(qq);
  if (fmin(first, second) <= NEGLIGIBLE || size <= (1 + sqrt((real_t)m)) * EPSILON * first * second) return false;
  real_t cotangent = (qq - pp) / (2 * size);
  real_t tangent = copysign(1 / (fabs(cotangent) + hypot((real_t)1, cotangent)), cotangent);
  real_t secant = sqrt(1 + tangent * tangent), sine = tangent / secant;
  // The cosine of a small angle would round to 1, and lengthen the columns.
  real_t versine = sine * tangent / (1 + secant);
  scalar_t turn = sine * (pq / size);
  for (int i = 0; i < height; i++) {
    scalar_t x = p[i], y = q[i];
    p[i] = x - (conjugate(turn) * y + versine * x);
    q[i] = y + (turn * x - versine * y);
  }
  return true;
}

// Replaces column j, which is 0, by a unit vector that is orthogonal to the others.
HELPER void complete(scalar_t* a, int ld, int m, int n, int j) {
  int emptiest = 0;
  real_t least = 2;
  LOOP for (int i = 0; i < m; i++) {
    real_t sum = 0;
    for (int k = 0; k < n; k++) sum += squared_magnitude(a[i + k * ld]);
    if (sum < least) emptiest = i, least = sum;
  }
  scalar_t* own = a + j * ld;
  own[emptiest] = make_scalar(1);
  LOOP for (int twice = 0; twice < 2 * n; twice++) {
    if (twice % n == j) continue;
    const scalar_t* other = a + twice % n * ld;
    scalar_t part = dot(other, own, m);
    for (int i = 0; i < m; i++) own[i] = own[i] - part * other[i];
  }
  real_t unit = 1 / length_of(own, m);
  for (int i = 0; i < m; i++) own[i] = unit * own[i];
}

// In each round of a tournament, every column has another partner.
HELPER bool sweep(scalar_t* a, int ld, int m, int n, int height) {
  int rounds = (n - 1) | 1;
  bool rotated = false;
  LOOP for (int round = 0; round < rounds; round++) {
    EACH(pair, (n + 1) / 2) {
      int p = (round + pair) % rounds, q = pair == 0 ? rounds : (round + rounds - pair) % rounds;
      if (q < n) rotated |= rotate(a + p * ld, a + q * ld, m, height);
    }
    __syncthreads();
  }
  return __syncthreads_or(rotated);
}

KERNEL run(Decompositions d, char* rooms, index_t roomBytes) {
  extern __shared__ scalar_t shared[];
  bool vectors = d.u.address != 0;
  int m = (int)d.a.rows, n = (int)d.width, height = vectors ? m + n : m, ld = height | 1;
  // GpuStacks counts these bytes.
  scalar_t* a = rooms ? (scalar_t*)(rooms + blockIdx.x * roomBytes) : shared;
  real_t* values = (real_t*)(a + ld * n);
  LOOP for (index_t item = blockIdx.x; item * n < d.a.cols; item += gridDim.x) {
    index_t first = item * n;
    EACH(cell, height * n) {
      int i = cell % height, j = cell / height;
      a[i + j * ld] = i < m ? d.a.get(i, first + j) : make_scalar(i - m == j);
    }
    __syncthreads();
    int sweeps = 0;
    while (sweeps < MOST_SWEEPS && sweep(a, ld, m, n, height)) sweeps++;
    EACH(j, n) {
      values[j] = length_of(a + j * ld, m);
      real_t unit = values[j] > 2 * NEGLIGIBLE ? 1 / values[j] : 0;
      for (int i = 0; i < m; i++) a[i + j * ld] = unit * a[i + j * ld];
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      d.info.set(item, sweeps == MOST_SWEEPS);
      LOOP for (int j = 0; vectors && j < n; j++) {
        if (values[j] <= 2 * NEGLIGIBLE) complete(a, ld, m, n, j);
      }
    }
    __syncthreads();
    EACH(j, n) {
      int place = 0;
      for (int k = 0; k < n; k++) place += values[k] > values[j] || (values[k] == values[j] && k < j);
      ((real_t*)d.values.address)[first + place] = values[j];
      LOOP for (int i = 0; vectors && i < height; i++) {
        if (i < m) d.u.set(i, first + place, a[i + j * ld]);
        else d.vh.set(place, first + i - m, conjugate(a[i + j * ld]));
      }
    }
    __syncthreads();
  }
}
