/** Fourier transforms on either vendor's GPU. */
@NullMarked
package dev.culebra.internal.fft.gpu;

import org.jspecify.annotations.NullMarked;
