// Streams, events, graphs and injected failures.
#include <cstdio>
#include <set>

#include "simulator.h"

std::recursive_mutex gpu;
long live_objects;
static bool faulted;
static long device_syncs, calls, first_failure = -1, failures;
static std::set<Stream*> streams;

struct Event {
  Stream* stream = nullptr;
  uint64_t count = 0;
  Graph* capture = nullptr;
  int queries = 0;
};

long setting(const char* name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }

void violation(const char* rule) {
  fprintf(stderr, "The simulated GPU faults: %s\n", rule);
  faulted = true;
}

int enter() {
  long call = calls++;
  return faulted ? FAULT : call >= first_failure && call < first_failure + failures ? INJECTED : 0;
}

static void run_to(Stream* stream, uint64_t count) {
  std::vector<std::pair<Stream*, uint64_t>> goals = {{stream, count}};
  while (!goals.empty()) {
    auto [current, goal] = goals.back();
    if (current->done >= goal) {
      goals.pop_back();
      continue;
    }
    Stream::Item& item = current->items.front();
    if (item.awaited && item.awaited->done < item.awaited_count) {
      goals.push_back({item.awaited, item.awaited_count});
      continue;
    }
    if (item.work.turns && item.work.turns->done++ != item.turn) violation("two streams race for a workspace");
    if (item.work.run && !faulted) item.work.run();
    current->items.pop_front();
    current->done++;
  }
}

static bool is_usable(Stream* stream) {
  if (!stream || stream->destroyed) violation("a stream is null or destroyed");
  return !faulted;
}

static void push(Stream* stream, Stream::Item item) {
  stream->items.push_back(std::move(item));
  stream->queued++;
  if (stream->items.size() > 1000) run_to(stream, stream->done + 1 + rand() % 500);
}

int queue(Stream* stream, std::function<void()> run, std::shared_ptr<Turns> turns) {
  if (!is_usable(stream)) return FAULT;
  if (stream->ruined) return CAPTURE_RUINED;
  if (!stream->capture) return push(stream, {{run, turns}, turns ? turns->issued++ : 0}), 0;
  stream->capture->work.push_back({run, turns});
  return stream->capture->ruined ? CAPTURE_RUINED : 0;
}

int synchronize(Stream* stream) {
  if (!is_usable(stream)) return FAULT;
  if (stream->capture) return stream->capture->ruined = true, CAPTURE_FORBIDS;
  run_to(stream, stream->queued);
  return faulted ? FAULT : 0;
}

void synchronize_device() {
  device_syncs++;
  for (Stream* stream : streams) {
    if (stream->capture) stream->capture->ruined = true;
    run_to(stream, stream->queued);
  }
}

void synchronous_on_amd() {
  if (!AMD) return;
  for (Stream* stream : streams) {
    if (stream->capture) violation("a synchronous call is made during a capture");
  }
  synchronize_device();
}

// ROCm looks at the stream on which an event was last recorded, however long ago.
static bool may_ask(Event* event) {
  if (!AMD || !event->stream) return true;
  if (event->stream->destroyed) violation("an event's stream is gone");
  if (event->stream->capture && !event->capture) violation("an earlier event of a capturing stream is used");
  return !faulted;
}

extern "C" {

// Makes `count` calls fail, from the one that is `after` calls away.
void sim_fail(long after, long count) {
  std::lock_guard<std::recursive_mutex> guard(gpu);
  first_failure = calls + after, failures = count;
}
long sim_calls() { return calls; }
long sim_device_syncs() { return device_syncs; }
long sim_live_objects() { return live_objects; }

int cudaGetLastError() { return faulted ? FAULT : 0; }
const char* cudaGetErrorName(int status) {
  return status == FAULT ? "cudaErrorIllegalAddress" : status == 35 ? "cudaErrorInsufficientDriver"
         : status == INJECTED ? "injected" : status >= CAPTURE_FORBIDS ? "cudaErrorStreamCapture" : "cudaError";
}
const char* cudaGetErrorString(int) { return "simulated"; }

int cudaStreamCreateWithFlags(Stream** stream, unsigned) {
  ENTER;
  streams.insert(*stream = counted(new Stream));
  return 0;
}
// It is kept, to catch a later use.
int cudaStreamDestroy(Stream* stream) {
  ENTER;
  int status = synchronize(stream);
  stream->destroyed = true, live_objects--;
  streams.erase(stream);
  return status;
}
int cudaDeviceSynchronize() { ENTER; return synchronize_device(), 0; }
int cudaStreamSynchronize(Stream* stream) { ENTER; return synchronize(stream); }
int cudaStreamQuery(Stream* stream) {
  ENTER;
  return stream->capture ? synchronize(stream) : stream->done == stream->queued ? 0 : NOT_READY;
}
int cudaStreamWaitEvent(Stream* stream, Event* event, unsigned) {
  ENTER;
  if (!is_usable(stream) || !may_ask(event)) return FAULT;
  if (stream->capture && stream->capture != event->capture) return stream->capture->ruined = true, CAPTURE_FORBIDS;
  if (event->capture) stream->capture = event->capture;
  else push(stream, {{}, 0, event->stream, event->count});
  return 0;
}

int cudaEventCreateWithFlags(Event** event, unsigned) { ENTER; return *event = counted(new Event), 0; }
int cudaEventDestroy(Event* event) { ENTER; return uncount(event); }
int cudaEventRecord(Event* event, Stream* stream) {
  ENTER;
  if (!is_usable(stream)) return FAULT;
  return *event = {stream, stream->queued, stream->capture}, 0;
}
int cudaEventSynchronize(Event* event) {
  ENTER;
  if (event->stream && may_ask(event)) run_to(event->stream, event->count);
  return faulted ? FAULT : 0;
}
// Asking again and again is a kind of waiting.
int cudaEventQuery(Event* event) {
  ENTER;
  if (event->stream && may_ask(event) && ++event->queries > 3) run_to(event->stream, event->count);
  return faulted ? FAULT : !event->stream || event->stream->done >= event->count ? 0 : NOT_READY;
}
int cudaEventElapsedTime(float* millis, Event*, Event*) { ENTER; return *millis = 1, 0; }

int cudaStreamBeginCapture(Stream* stream, int) {
  ENTER;
  return stream->capture ? CAPTURE_FORBIDS : (stream->ruined = false, stream->capture = counted(new Graph), 0);
}
// It ends the capture even where it fails. ROCm's stream then stays ruined until the next one.
int cudaStreamEndCapture(Stream* stream, Graph** graph) {
  std::lock_guard<std::recursive_mutex> guard(gpu);
  int error = enter();
  if (!(*graph = stream->capture)) return INVALID_VALUE;
  stream->ruined = AMD && stream->capture->ruined;
  for (Stream* each : streams) {
    if (each->capture == *graph) each->capture = nullptr;
  }
  if (!error && !(*graph)->ruined) return 0;
  uncount(*graph);
  return error ? error : CAPTURE_RUINED;
}
int cudaGraphInstantiateWithFlags(Graph** executable, Graph* graph, uint64_t) {
  ENTER;
  return *executable = counted(new Graph(*graph)), 0;
}
int cudaGraphLaunch(Graph* executable, Stream* stream) {
  ENTER;
  for (Work& work : executable->work) queue(stream, work.run, work.turns);
  return 0;
}
int cudaGraphDestroy(Graph* graph) { ENTER; return uncount(graph); }
int cudaGraphExecDestroy(Graph* executable) { ENTER; return uncount(executable); }
}
