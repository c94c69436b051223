/* What jextract reads for Cufft. */
#include <cufft.h>
