/* What jextract reads for Nvrtc. */
#include <nvrtc.h>
