/* What jextract reads for Dlpack. */
#include <dlpack/dlpack.h>
