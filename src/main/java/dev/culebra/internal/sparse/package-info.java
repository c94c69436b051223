/** Sparse algorithms, written once over small steps that every back end can run. */
@NullMarked
package dev.culebra.internal.sparse;

import org.jspecify.annotations.NullMarked;
