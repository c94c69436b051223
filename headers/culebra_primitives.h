/* The interface lives among the resources because the shim is compiled against it at run time. */
#include "../src/main/resources/dev/culebra/kernels/shim/interface.h"
