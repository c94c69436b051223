/** Fourier transforms on the host, in Java. */
@NullMarked
package dev.culebra.internal.fft.host;

import org.jspecify.annotations.NullMarked;
