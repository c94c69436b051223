/* What jextract reads for Hipblas. */
#define __HIP_PLATFORM_AMD__
#include <hipblas/hipblas.h>
