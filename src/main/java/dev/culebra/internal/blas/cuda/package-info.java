/** The table of cuBLAS. */
@NullMarked
package dev.culebra.internal.blas.cuda;

import org.jspecify.annotations.NullMarked;
