/**
 * The solvers' door to the back ends. A method describes one iteration as a {@link
 * dev.culebra.internal.krylov.Recurrence}; the host interprets it, and a GPU runs it as fused
 * kernels.
 */
@NullMarked
package dev.culebra.internal.krylov;

import org.jspecify.annotations.NullMarked;
