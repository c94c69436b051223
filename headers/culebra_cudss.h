/* What jextract reads for Cudss. */
#include <cudss.h>
