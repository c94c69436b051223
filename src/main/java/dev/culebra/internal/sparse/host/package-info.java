/** The sparse routines in plain Java. */
@NullMarked
package dev.culebra.internal.sparse.host;

import org.jspecify.annotations.NullMarked;
