/* What jextract reads for Hipfft. */
#define __HIP_PLATFORM_AMD__
#include <hipfft/hipfft.h>
