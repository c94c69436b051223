// A CUDA that runs on the CPU, and is as awkward as a GPU is allowed to be: queued work runs only
// when something waits for it, and only as far as that needs. A broken rule is a sticky fault.
// With AMD set, and its functions renamed, it is a ROCm with all the rules of versions 6.4 and 7.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

enum { INVALID_VALUE = 1, NO_MEMORY = 2, NOT_FOUND = 500, NOT_READY = 600, FAULT = 700, CAPTURE_FORBIDS = 900,
       CAPTURE_RUINED = 901, INJECTED = 999 };

// Memory, such as a workspace, whose users must run in the order in which they were queued.
struct Turns {
  uint64_t issued = 0, done = 0;
};

struct Work {
  std::function<void()> run;
  std::shared_ptr<Turns> turns;
};

struct Graph {
  std::vector<Work> work;
  bool ruined = false;
};

struct Stream {
  struct Item {
    Work work;
    uint64_t turn;
    Stream* awaited;
    uint64_t awaited_count;
  };
  std::deque<Item> items;
  uint64_t queued = 0, done = 0;
  bool destroyed = false, ruined = false;
  Graph* capture = nullptr;
};

extern std::recursive_mutex gpu;

// Gives a sticky or injected error, or 0.
int enter();
#define ENTER_OR(status) std::lock_guard<std::recursive_mutex> guard(gpu); if (int error = enter()) return status
#define ENTER ENTER_OR(error)

void violation(const char* rule);
long setting(const char* name, long otherwise);
int queue(Stream* stream, std::function<void()> run, std::shared_ptr<Turns> turns = nullptr);
int synchronize(Stream* stream);
void synchronize_device();
// Marks a call that ROCm makes with hipMemset or hipDeviceSynchronize, which ruins every capture.
void synchronous_on_amd();

// Memory that the vendor takes for itself, which the pool's spare memory is no use for.
bool take_memory(size_t bytes);
void return_memory(size_t bytes);

// Counts handles, descriptors and the like, for a test of leaks.
extern long live_objects;
template <class T> T* counted(T* object) { return live_objects++, object; }
template <class T> int uncount(T* object) { return live_objects--, delete object, 0; }
