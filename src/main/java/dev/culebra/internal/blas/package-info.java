/** What the BLAS routines hand to a back end. */
@NullMarked
package dev.culebra.internal.blas;

import org.jspecify.annotations.NullMarked;
