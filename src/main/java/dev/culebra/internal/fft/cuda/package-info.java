/** The table of cuFFT. */
@NullMarked
package dev.culebra.internal.fft.cuda;

import org.jspecify.annotations.NullMarked;
