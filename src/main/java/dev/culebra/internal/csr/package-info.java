/** The storage of a sparse matrix, which the sparse routines and the solvers share. */
@NullMarked
package dev.culebra.internal.csr;

import org.jspecify.annotations.NullMarked;
