/** What every family of routines stands on: operands, numbers, checks, loops and steps. */
@NullMarked
package dev.culebra.internal.compute;

import org.jspecify.annotations.NullMarked;
