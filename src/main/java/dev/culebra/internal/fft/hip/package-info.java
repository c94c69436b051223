/** The table of hipFFT. */
@NullMarked
package dev.culebra.internal.fft.hip;

import org.jspecify.annotations.NullMarked;
