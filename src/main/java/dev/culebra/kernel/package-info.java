/** Your own CUDA or HIP kernels, compiled at run time or loaded from a file. */
@NullMarked
package dev.culebra.kernel;

import org.jspecify.annotations.NullMarked;
