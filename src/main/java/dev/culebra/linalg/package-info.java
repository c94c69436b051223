/** Dense factorisations. Start at {@link dev.culebra.linalg.Linalg}. */
@NullMarked
package dev.culebra.linalg;

import org.jspecify.annotations.NullMarked;
