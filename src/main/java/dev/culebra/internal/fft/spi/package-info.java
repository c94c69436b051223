/** What a back end of Fourier transforms must do. */
@NullMarked
package dev.culebra.internal.fft.spi;

import org.jspecify.annotations.NullMarked;
