/* What jextract reads for CublasLt. */
#include <cublasLt.h>
