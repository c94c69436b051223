/* What jextract reads for HipRuntime. */
#define __HIP_PLATFORM_AMD__
/* jextract takes an empty list of parameters as variadic. */
#define hipProfilerStart() hipProfilerStart(void)
#define hipProfilerStop() hipProfilerStop(void)
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
