/** Algebraic multigrid by smoothed aggregation, made of sparse products and steps. */
@NullMarked
package dev.culebra.internal.multigrid;

import org.jspecify.annotations.NullMarked;
