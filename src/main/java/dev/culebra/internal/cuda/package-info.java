/** NVIDIA's tables of functions and constants. */
@NullMarked
package dev.culebra.internal.cuda;

import org.jspecify.annotations.NullMarked;
