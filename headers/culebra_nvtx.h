/* What jextract reads for Nvtx: declarations, where C programs get inline functions. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
