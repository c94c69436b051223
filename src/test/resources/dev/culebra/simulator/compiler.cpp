// An NVRTC that runs g++. HOME_FOLDER holds device.h and this library.
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

struct Program {
  std::string source, log, code;
  std::vector<std::string> names, symbols;
};

static std::string read(const std::string& file) {
  std::stringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

static std::string export_of(const std::string& symbol, const std::string& kernel) {
  return "extern \"C\" { SimKernel sim_kernel_" + symbol + " = sim_describe<&" + kernel + ">(&" + kernel + "); }\n";
}

static void point_at_dynamic_shared(std::string& source) {
  const std::string start = "extern __shared__ ";
  for (size_t at; (at = source.find(start)) != std::string::npos;) {
    std::string type, name;
    size_t end = source.find("[];", at);
    std::istringstream(source.substr(at + start.size(), end - at - start.size())) >> type >> name;
    source.replace(at, end + 2 - at, type + "* " + name + " = (" + type + "*)sim_dynamic_shared");
  }
}

// Exports each extern "C" kernel, whose name only the preprocessor's output shows.
static std::string exports_of(const std::string& preprocessed) {
  std::string exports = "namespace culebra {}\nusing namespace culebra;\n";
  const std::string mark = "\"C\" __global__ void";
  for (size_t at = 0; (at = preprocessed.find(mark, at)) != std::string::npos;) {
    at = preprocessed.find_first_not_of(" \n", at + mark.size());
    std::string name = preprocessed.substr(at, preprocessed.find_first_of(" (", at) - at);
    exports += export_of(name, name);
  }
  return exports;
}

extern "C" {

int nvrtcGetNumSupportedArchs(int* count) { return *count = 2, 0; }
int nvrtcGetSupportedArchs(int* all) { return all[0] = 75, all[1] = 90, 0; }
const char* nvrtcGetErrorString(int) { return "NVRTC_ERROR_COMPILATION"; }
int nvrtcCreateProgram(Program** program, const char* source) { return *program = new Program{source}, 0; }
int nvrtcDestroyProgram(Program** program) { return delete *program, 0; }

int nvrtcAddNameExpression(Program* program, const char* name) {
  program->names.push_back(name);
  program->symbols.push_back("named" + std::to_string(program->names.size()));
  return 0;
}

int nvrtcGetLoweredName(Program* program, const char* name, const char** symbol) {
  for (size_t i = 0; i < program->names.size(); i++) {
    if (program->names[i] == name) *symbol = program->symbols[i].c_str();
  }
  return 0;
}

static std::atomic<long> compilations_begun, compilations_ended;
long sim_compilations_begun() { return compilations_begun; }
long sim_compilations_ended() { return compilations_ended; }

int nvrtcCompileProgram(Program* program, int, const char** options) {
  std::string target = options[0];
  if (!AMD && target.substr(target.size() - 3) != "_75" && target.substr(target.size() - 3) != "_90") return 5;
  compilations_begun++;
  char name[] = "/tmp/culebra-simulator-XXXXXX";
  std::string folder = mkdtemp(name), home = HOME_FOLDER;
  auto run = [&](const std::string& options) {
    return system(("cd '" + folder + "' && g++ -std=c++17 -w " + options + " 2>log").c_str());
  };
  point_at_dynamic_shared(program->source);
  std::ofstream(folder + "/source.cpp") << program->source;
  int status = run("-E -P -include '" + home + "/device.h' source.cpp -o whole.cpp");
  std::string exports = exports_of(read(folder + "/whole.cpp"));
  for (size_t i = 0; i < program->names.size(); i++) exports += export_of(program->symbols[i], program->names[i]);
  std::ofstream(folder + "/whole.cpp", std::ios::app) << exports;
  // Unique symbols would share a kernel's shared memory with others, and keep it from being unloaded.
  status = status || run("-Og -D__global__= -fno-gnu-unique -fno-strict-aliasing -ffp-contract=off -fno-threadsafe-statics"
                         " -fno-exceptions -shared -fPIC -nostdlib -Wl,-Bsymbolic whole.cpp -o code -lm -lc -lgcc '" +
                         home + "/libcuda.so.1'");
  program->log = read(folder + "/log"), program->code = read(folder + "/code");
  for (const char* file : {"/source.cpp", "/whole.cpp", "/log", "/code"}) unlink((folder + file).c_str());
  rmdir(folder.c_str());
  compilations_ended++;
  return status ? 6 : 0;
}

int nvrtcGetProgramLogSize(Program* program, size_t* size) { return *size = program->log.size() + 1, 0; }
int nvrtcGetProgramLog(Program* program, char* log) { return strcpy(log, program->log.c_str()), 0; }
int nvrtcGetCUBINSize(Program* program, size_t* size) { return *size = program->code.size(), 0; }
int nvrtcGetCUBIN(Program* program, char* code) { return program->code.copy(code, program->code.size()), 0; }
int nvrtcGetPTXSize(Program* program, size_t* size) { return nvrtcGetCUBINSize(program, size); }
int nvrtcGetPTX(Program* program, char* code) { return nvrtcGetCUBIN(program, code); }
}
