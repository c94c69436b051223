// A libhiprtc that forwards to NVRTC. It is compiled against AMD's header, which checks each
// signature. The two number their statuses alike.
#define __HIP_PLATFORM_AMD__
#include <hip/hiprtc.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

#define FORWARD(function, program, ...) \
  (hiprtcResult) nvrtc##function((nvrtcProgram)program, __VA_ARGS__)

const char* hiprtcGetErrorString(hiprtcResult status) {
  return nvrtcGetErrorString((nvrtcResult)status);
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name,
                                 int count, const char** headers, const char** names) {
  return (hiprtcResult)nvrtcCreateProgram((nvrtcProgram*)program, source, name, count, headers, names);
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  return (hiprtcResult)nvrtcDestroyProgram((nvrtcProgram*)program);
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char** options) {
  const char* translated[count + 1];
  char architecture[64] = "--gpu-architecture=";
  for (int i = 0; i < count; i++) {
    translated[i] = options[i];
    if (sscanf(options[i], "--offload-arch=%31s", architecture + strlen(architecture)) == 1) {
      translated[i] = architecture;
    } else if (strcmp(options[i], "-ffp-contract=off") == 0) {
      translated[i] = "--fmad=false";
    }
  }
  return FORWARD(CompileProgram, program, count, translated);
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression) {
  return FORWARD(AddNameExpression, program, expression);
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression, const char** name) {
  return FORWARD(GetLoweredName, program, expression, name);
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  return FORWARD(GetProgramLogSize, program, size);
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  return FORWARD(GetProgramLog, program, log);
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  return FORWARD(GetCUBINSize, program, size);
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
  return FORWARD(GetCUBIN, program, code);
}
