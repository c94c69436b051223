/** What a sparse back end must do. */
@NullMarked
package dev.culebra.internal.sparse.spi;

import org.jspecify.annotations.NullMarked;
