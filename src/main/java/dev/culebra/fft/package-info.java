/** Fourier transforms. Start at {@link dev.culebra.fft.Fft}. */
@NullMarked
package dev.culebra.fft;

import org.jspecify.annotations.NullMarked;
