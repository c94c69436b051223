/** The primitives in plain, parallel Java. */
@NullMarked
package dev.culebra.internal.primitives.host;

import org.jspecify.annotations.NullMarked;
