// The device, and its memory, which is the C heap. New and freed blocks hold garbage.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "simulator.h"

struct Pool {
  size_t used = 0, reserved = 0, kept = 0;
  bool follows_events = true;
};

struct Block {
  size_t bytes;
  Pool* pool;
  std::vector<char> before, after;
  Stream* origin;
};

static const size_t CAPACITY = setting("SIM_MEMORY_MIB", 8192) << 20;
static size_t taken;
static std::map<char*, Block> blocks;

bool take_memory(size_t bytes) { return bytes <= CAPACITY - taken && (taken += bytes, true); }
void return_memory(size_t bytes) { taken -= bytes; }

static void spoil(char* block, size_t bytes) { memset(block, 0xa5, std::min(bytes, size_t(16) << 20)); }

static int allocate(char** block, size_t bytes, Pool* pool) {
  *block = (char*)aligned_alloc(256, (bytes + 255) / 256 * 256);
  if (!*block) return NO_MEMORY;
  spoil(*block, bytes);
  blocks[*block] = {bytes, pool};
  return live_objects++, 0;
}

static void trim(Pool* pool, size_t kept) {
  size_t reserved = std::min(pool->reserved, std::max(pool->used, kept));
  return_memory(pool->reserved - reserved);
  pool->reserved = reserved;
}

static void release(char* address) {
  auto found = blocks.find(address);
  if (found == blocks.end()) return violation("a block is freed twice");
  spoil(address, found->second.bytes);
  if (Pool* pool = found->second.pool) pool->used -= found->second.bytes, trim(pool, pool->kept);
  blocks.erase(found);
  free(address);
  live_objects--;
}

static bool is_allocated(const char* address, size_t bytes) {
  auto after = blocks.upper_bound((char*)address);
  return after != blocks.begin() && address + bytes <= std::prev(after)->first + std::prev(after)->second.bytes;
}

// Whether two words are numbers that only rounding sets apart. Small integers look subnormal.
template <class Real> static bool are_close(const char* first, const char* second, double tolerance) {
  Real a, b;
  memcpy(&a, first, sizeof a), memcpy(&b, second, sizeof b);
  if (std::fpclassify(a) == FP_SUBNORMAL || std::fpclassify(b) == FP_SUBNORMAL) return false;
  if (!std::isfinite(a) || !std::isfinite(b)) return !std::isfinite(a) && !std::isfinite(b);
  return std::fabs(a - b) <= tolerance * std::max<Real>({1, std::fabs(a), std::fabs(b)});
}

extern "C" {

int cudaGetDeviceCount(int* count) { return *count = 1, setting("SIM_DRIVER_ERROR", 0); }
int cudaSetDevice(int) { return 0; }
int cuCtxGetCurrent(intptr_t* context) { return *context = 1, 0; }
int cuDeviceGetName(char* name, int, int) { return strcpy(name, "Simulator"), 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int) { return *bytes = CAPACITY, 0; }
#if AMD
int hipDeviceGetDefaultMemPool(Pool** pool) { static Pool own; return *pool = &own, 0; }
int hipGetDevice(int* device) { return *device = 0, 0; }
int hipGetDevicePropertiesR0600(char* properties, int) { return strcpy(properties + 1160, "gfx1100"), 0; }
int hipDeviceGetAttribute(int* value, int attribute, int) {
  return *value = std::map<int, int>{{56, 1024}, {63, 2}, {74, 49152}, {87, 32}, {88, 1}}.at(attribute), 0;
}
#else
int cudaDeviceGetAttribute(int* value, int attribute, int) {
  long capability = setting("SIM_CAPABILITY", 90);
  std::map<int, long> values = {{1, 1024}, {8, 49152}, {10, 32}, {16, 2}, {75, capability / 10},
                                {76, capability % 10}, {115, setting("SIM_POOLS", 1)}};
  return *value = values.at(attribute), 0;
}
#endif
int cudaMemGetInfo(size_t* free, size_t* total) { ENTER; return *free = CAPACITY - taken, *total = CAPACITY, 0; }

int cudaMemPoolCreate(Pool** pool, void*) { ENTER; return *pool = counted(new Pool), 0; }
// It is kept, since frees may still be queued.
int cudaMemPoolDestroy(Pool* pool) { ENTER; return trim(pool, pool->kept = 0), live_objects--, 0; }
int cudaMemPoolTrimTo(Pool* pool, size_t kept) { ENTER; return trim(pool, kept), 0; }
int cudaMemPoolSetAttribute(Pool* pool, int attribute, void* value) {
  ENTER;
  if (attribute == 1) pool->follows_events = *(int*)value;
  else pool->kept = *(size_t*)value;
  return 0;
}
int cudaMemPoolGetAttribute(Pool* pool, int, size_t* reserved) { ENTER; return *reserved = pool->reserved, 0; }

int cudaMallocFromPoolAsync(char** block, size_t bytes, Pool* pool, Stream* stream) {
  ENTER;
  if (stream->capture) return violation("an allocation is captured"), FAULT;
  if (AMD && pool->follows_events) return violation("a pool trusts events that are older than its frees"), FAULT;
  size_t missing = pool->used + bytes - std::min(pool->used + bytes, pool->reserved);
  if (!take_memory(missing)) return NO_MEMORY;
  pool->reserved += missing, pool->used += bytes;
  allocate(block, bytes, pool);
  blocks[*block].origin = stream;
  // Until its stream gets here, the block may still be another's.
  return queue(stream, [address = *block, bytes] {
    if (is_allocated(address, bytes)) spoil(address, bytes);
    else violation("a block is freed before its stream has allocated it");
  });
}
int cudaFreeAsync(char* block, Stream* stream) {
  ENTER;
  if (stream->capture) return violation("a free is captured"), FAULT;
  // ROCm's pool would give it to the allocating stream now.
  if (AMD && blocks.count(block) && blocks[block].origin != stream) return release(block), 0;
  // An idle stream frees at once, or a pool could never shrink.
  if (!stream->destroyed && stream->done == stream->queued) return release(block), 0;
  return queue(stream, [=] { release(block); });
}
// A workspace is never touched, so it gets an address and no memory.
int cudaMalloc(size_t** block, size_t bytes) {
  ENTER;
  return take_memory(bytes) ? (*block = counted(new size_t(bytes)), 0) : NO_MEMORY;
}
int cudaFree(size_t* block) { ENTER; return synchronize_device(), return_memory(*block), uncount(block); }
int cudaHostAlloc(char** block, size_t bytes, unsigned) { ENTER; return allocate(block, bytes, nullptr); }
int cudaFreeHost(char* block) { ENTER; return synchronize_device(), release(block), 0; }
int cuPointerGetAttribute(int* device, int, char* address) { ENTER; return *device = 0, !is_allocated(address, 1); }

int cudaMemsetAsync(char* target, int value, size_t bytes, Stream* stream) {
  ENTER;
  return queue(stream, [=] {
    if (is_allocated(target, bytes)) memset(target, value, bytes);
    else violation("a fill writes freed memory");
  });
}
int cudaMemcpyAsync(char* target, const char* source, size_t bytes, int, Stream* stream) {
  ENTER;
  return queue(stream, [=] {
    if (is_allocated(target, bytes) && is_allocated(source, bytes)) memmove(target, source, bytes);
    else violation("a copy touches freed memory");
  });
}
int cudaMemcpyPeerAsync(char* target, int, const char* source, int, size_t bytes, Stream* stream) {
  return cudaMemcpyAsync(target, source, bytes, 0, stream);
}

// These three let a test run two things on the same memory, and compare what they leave.
void sim_remember() {
  std::lock_guard<std::recursive_mutex> guard(gpu);
  for (auto& [address, block] : blocks) {
    if (block.pool) block.before.assign(address, address + block.bytes);
  }
}
void sim_set_aside() {
  std::lock_guard<std::recursive_mutex> guard(gpu);
  for (auto& [address, block] : blocks) {
    block.after.assign(address, address + block.before.size());
    std::copy(block.before.begin(), block.before.end(), address);
  }
}
long sim_differences(long real_bytes) {
  std::lock_guard<std::recursive_mutex> guard(gpu);
  long differences = 0;
  for (auto& [address, block] : blocks) {
    for (size_t at = 0; at < block.after.size(); at += real_bytes) {
      const char *own = address + at, *other = block.after.data() + at;
      size_t bytes = std::min<size_t>(real_bytes, block.after.size() - at);
      if (memcmp(own, other, bytes) == 0) continue;
      differences += bytes < size_t(real_bytes) ||
                     !(real_bytes == 4 ? are_close<float>(own, other, 1e-4) : are_close<double>(own, other, 1e-11));
    }
    block.before = block.after = {};
  }
  return differences;
}
}
