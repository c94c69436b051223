/* What jextract reads for Roctx. */
/* jextract takes an empty list of parameters as variadic. */
#define roctxRangePop() roctxRangePop(void)
#include <roctracer/roctx.h>
