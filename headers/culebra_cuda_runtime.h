/* What jextract reads for CudaRuntime. */
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <cuda_profiler_api.h>
