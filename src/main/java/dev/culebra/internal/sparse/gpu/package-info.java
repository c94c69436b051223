/** The sparse routines on a GPU, written once for both vendors. */
@NullMarked
package dev.culebra.internal.sparse.gpu;

import org.jspecify.annotations.NullMarked;
