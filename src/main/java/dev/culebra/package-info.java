/** Devices, streams, and the typed memory that every routine works on. Start at {@code Device}. */
@NullMarked
package dev.culebra;

import org.jspecify.annotations.NullMarked;
