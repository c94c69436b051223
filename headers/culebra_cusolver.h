/* What jextract reads for Cusolver. */
/* jextract takes an empty list of parameters as variadic. */
#define cusolverDnLoggerForceDisable() cusolverDnLoggerForceDisable(void)
#include <cusolverDn.h>
