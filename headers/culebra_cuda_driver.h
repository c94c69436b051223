/* What jextract reads for CudaDriver. */
#include <cuda.h>
#include <cudaProfiler.h>
