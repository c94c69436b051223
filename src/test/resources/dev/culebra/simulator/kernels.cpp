// Runs kernels. Each thread of a block is a coroutine, and blocks run one after another.
#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "simulator.h"

struct uint3 {
  unsigned x, y, z;
};

struct Kernel {
  int count, sizes[64];
  void (*run)(char** arguments);
};

struct Module {
  void* library;
  int file;
};

enum State { RUNNING, IN_WARP, AT_BARRIER, ENDED };
constexpr size_t STACK_BYTES = 64 << 10, MODULE_BYTES = 2 << 20;

static char* stacks = (char*)aligned_alloc(64, 1024 * STACK_BYTES);
static void *resumptions[1024], *scheduler;
static State states[1024];
static unsigned current;
static int votes, verdict, parity;
static unsigned long long offered[2][32];
static const Kernel* running;
static char** arguments;

extern "C" {
uint3 threadIdx, blockIdx, blockDim, gridDim;
alignas(16) char sim_dynamic_shared[49152];

// swapcontext would make a system call each time.
void sim_switch(void** save, void* resume);
asm(R"(.text
sim_switch:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi); mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret)");
}

static void yield(State state) {
  states[current] = state;
  sim_switch(&resumptions[current], scheduler);
}

static void start() {
  running->run(arguments);
  yield(ENDED);
}

// Runs a warp until each of its lanes has ended or is at a barrier.
static void run_warp(unsigned first, unsigned end) {
  for (bool exchanging = true; exchanging; parity ^= 1) {
    bool at_barrier = exchanging = false;
    for (current = first; current < end; current++) {
      if (states[current] == ENDED) continue;
      threadIdx = {current % blockDim.x, current / blockDim.x % blockDim.y, current / blockDim.x / blockDim.y};
      sim_switch(&scheduler, resumptions[current]);
      exchanging |= states[current] == IN_WARP, at_barrier |= states[current] == AT_BARRIER;
    }
    if (exchanging && at_barrier) return violation("the lanes of a warp wait at different places");
  }
}

static void run_block() {
  unsigned threads = blockDim.x * blockDim.y * blockDim.z, warps = (threads + 31) / 32;
  for (unsigned thread = 0; thread < threads; thread++) {
    void** top = (void**)(stacks + (thread + 1) * STACK_BYTES - thread % 64 * 64);
    top[-2] = (void*)start;
    resumptions[thread] = top - 8;
    states[thread] = RUNNING;
  }
  // Changing the warps' order shows a missing barrier.
  for (bool backwards = blockIdx.x % 2, waiting = true; waiting; backwards = !backwards) {
    for (unsigned i = 0; i < warps; i++) {
      unsigned warp = backwards ? warps - 1 - i : i;
      run_warp(32 * warp, std::min(32 * warp + 32, threads));
    }
    verdict = votes, votes = waiting = false;
    for (unsigned thread = 0; thread < threads; thread++) waiting |= states[thread] == AT_BARRIER;
  }
}

extern "C" {

int sim_barrier(int vote) {
  votes |= vote;
  yield(AT_BARRIER);
  return verdict != 0;
}

const unsigned long long* sim_exchange(unsigned long long own) {
  unsigned long long* all = offered[parity];
  all[current % 32] = own;
  yield(IN_WARP);
  return all;
}

int cuModuleLoadData(Module** module, const Elf64_Ehdr* image) {
  ENTER;
  if (!take_memory(MODULE_BYTES)) return NO_MEMORY;
  int file = memfd_create("module", 0);
  if (write(file, image, image->e_shoff + image->e_shnum * image->e_shentsize) < 0) return INVALID_VALUE;
  void* library = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW);
  if (!library) return violation(dlerror()), FAULT;
  return *module = counted(new Module{library, file}), 0;
}

// Work that is still queued would crash, so its caller must have waited.
int cuModuleUnload(Module* module) {
  ENTER;
  dlclose(module->library), close(module->file), return_memory(MODULE_BYTES);
  return synchronize_device(), uncount(module);
}

int cuModuleGetFunction(void** kernel, Module* module, const char* name) {
  ENTER;
  return (*kernel = dlsym(module->library, (std::string("sim_kernel_") + name).c_str())) ? 0 : NOT_FOUND;
}

#ifndef OLD_DRIVER
int cuFuncGetParamInfo(const Kernel* kernel, size_t index, size_t*, size_t* size) {
  return index < size_t(kernel->count) ? (*size = kernel->sizes[index], 0) : INVALID_VALUE;
}
#endif

int cuLaunchCooperativeKernel() { return INVALID_VALUE; }

int cuLaunchKernel(const Kernel* kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned, Stream* stream, char** given, void**) {
  ENTER;
  if (uint64_t(gx) * gy * gz == 0 || bx * by * bz - 1 >= 1024) return INVALID_VALUE;
  std::vector<std::vector<char>> values;
  for (int i = 0; i < kernel->count; i++) values.emplace_back(given[i], given[i] + kernel->sizes[i]);
  return queue(stream, [=]() mutable {
    std::vector<char*> pointers;
    for (auto& value : values) pointers.push_back(value.data());
    running = kernel, arguments = pointers.data(), gridDim = {gx, gy, gz}, blockDim = {bx, by, bz};
    for (uint64_t block = 0; block < uint64_t(gx) * gy * gz; block++) {
      blockIdx = {unsigned(block % gx), unsigned(block / gx % gy), unsigned(block / gx / gy)};
      run_block();
    }
  });
}
}
