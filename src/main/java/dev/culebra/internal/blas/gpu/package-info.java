/** BLAS on a GPU of either vendor. */
@NullMarked
package dev.culebra.internal.blas.gpu;

import org.jspecify.annotations.NullMarked;
