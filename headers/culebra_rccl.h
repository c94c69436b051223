/* What jextract reads for Rccl. */
#define __HIP_PLATFORM_AMD__
/* jextract takes an empty list of parameters as variadic. */
#define ncclGroupStart() ncclGroupStart(void)
#define ncclGroupEnd() ncclGroupEnd(void)
#define ncclResetDebugInit() ncclResetDebugInit(void)
#include <rccl/rccl.h>
