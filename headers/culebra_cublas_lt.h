/* What jextract reads for CublasLt. */
/* jextract takes an empty list of parameters as variadic. */
#define cublasLtLoggerForceDisable() cublasLtLoggerForceDisable(void)
#include <cublasLt.h>
