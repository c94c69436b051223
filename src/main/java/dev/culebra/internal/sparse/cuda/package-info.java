/** cuSPARSE's table. */
@NullMarked
package dev.culebra.internal.sparse.cuda;

import org.jspecify.annotations.NullMarked;
