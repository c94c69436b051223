/** Loads users' kernels, and learns the sizes of their parameters. */
@NullMarked
package dev.culebra.internal.kernel;

import org.jspecify.annotations.NullMarked;
