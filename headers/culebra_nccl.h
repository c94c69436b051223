/* What jextract reads for Nccl. */
/* jextract takes an empty list of parameters as variadic. */
#define ncclGroupStart() ncclGroupStart(void)
#define ncclGroupEnd() ncclGroupEnd(void)
#define ncclResetDebugInit() ncclResetDebugInit(void)
#include <nccl.h>
