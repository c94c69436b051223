/** Sparse matrices: formats, products, triangular solves and incomplete factorisations. */
@NullMarked
package dev.culebra.sparse;

import org.jspecify.annotations.NullMarked;
