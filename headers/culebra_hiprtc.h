/* What jextract reads for Hiprtc. */
#define __HIP_PLATFORM_AMD__
#include <hip/hiprtc.h>
