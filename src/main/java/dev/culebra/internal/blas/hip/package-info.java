/** The table of hipBLAS. */
@NullMarked
package dev.culebra.internal.blas.hip;

import org.jspecify.annotations.NullMarked;
