/** Expression trees, and the few algorithms from which all the primitives are composed. */
@NullMarked
package dev.culebra.internal.primitives;

import org.jspecify.annotations.NullMarked;
