/* What jextract reads for Hipsolver. */
#define __HIP_PLATFORM_AMD__
#include <hipsolver/hipsolver.h>
