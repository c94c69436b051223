/* What jextract reads for Hipsparse. */
#define __HIP_PLATFORM_AMD__
#include <hipsparse/hipsparse.h>
