/** hipSPARSE's table. */
@NullMarked
package dev.culebra.internal.sparse.hip;

import org.jspecify.annotations.NullMarked;
