/* What jextract reads for Cusolver. */
#include <cusolverDn.h>
