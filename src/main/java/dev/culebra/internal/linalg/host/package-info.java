/** Dense factorisations on the host: LAPACK. */
@NullMarked
package dev.culebra.internal.linalg.host;

import org.jspecify.annotations.NullMarked;
