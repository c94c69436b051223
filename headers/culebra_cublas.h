/* What jextract reads for Cublas. */
#include <cublas_v2.h>
