/* What jextract reads for Cusparse. */
#include <cusparse.h>
