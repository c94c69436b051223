/** The gate between a buffer and its address, and what a back end must offer. */
@NullMarked
package dev.culebra.internal;

import org.jspecify.annotations.NullMarked;
