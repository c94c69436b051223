/** Matrices in files. Start at {@link dev.culebra.io.MatrixMarket}. */
@NullMarked
package dev.culebra.io;

import org.jspecify.annotations.NullMarked;
