/** What a back end of the primitives must do. */
@NullMarked
package dev.culebra.internal.primitives.spi;

import org.jspecify.annotations.NullMarked;
