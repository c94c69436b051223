/* What jextract reads for Lapack. */
#include <lapacke.h>
