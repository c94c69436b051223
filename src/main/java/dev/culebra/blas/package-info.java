/** Dense linear algebra. Start at {@link dev.culebra.blas.Blas}. */
@NullMarked
package dev.culebra.blas;

import org.jspecify.annotations.NullMarked;
