/* What jextract reads for Cblas. */
#include <cblas.h>
