/**
 * The sparse direct solver, which runs on the host for every device: a matching, a minimum-degree
 * order, and multifrontal elimination in double precision.
 */
@NullMarked
package dev.culebra.internal.sparse.direct;

import org.jspecify.annotations.NullMarked;
