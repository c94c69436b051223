/** The GPU back end, written once for both vendors. */
@NullMarked
package dev.culebra.internal.gpu;

import org.jspecify.annotations.NullMarked;
