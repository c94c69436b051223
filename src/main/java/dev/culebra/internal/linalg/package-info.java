/** Dense factorisations: their declaration, and the steps around the vendors' routines. */
@NullMarked
package dev.culebra.internal.linalg;

import org.jspecify.annotations.NullMarked;
