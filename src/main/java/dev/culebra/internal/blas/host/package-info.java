/** BLAS on the host: CBLAS, and Java for what it lacks. */
@NullMarked
package dev.culebra.internal.blas.host;

import org.jspecify.annotations.NullMarked;
