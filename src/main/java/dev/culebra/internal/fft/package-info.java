/** Fourier transforms: their declaration, and the way from any view to a back end. */
@NullMarked
package dev.culebra.internal.fft;

import org.jspecify.annotations.NullMarked;
