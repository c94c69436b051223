/** The on-disk cache of compiled code. */
@NullMarked
package dev.culebra.internal.cache;

import org.jspecify.annotations.NullMarked;
