/** AMD's tables of functions and constants. */
@NullMarked
package dev.culebra.internal.hip;

import org.jspecify.annotations.NullMarked;
