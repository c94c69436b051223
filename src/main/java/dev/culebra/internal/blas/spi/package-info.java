/** What a BLAS back end is given, and must do. */
@NullMarked
package dev.culebra.internal.blas.spi;

import org.jspecify.annotations.NullMarked;
