/** Iterative solvers for linear systems. Start at {@link dev.culebra.solve.Solver}. */
@NullMarked
package dev.culebra.solve;

import org.jspecify.annotations.NullMarked;
