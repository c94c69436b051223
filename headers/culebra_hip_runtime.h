/* What jextract reads for HipRuntime. */
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
