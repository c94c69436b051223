/** Finds and runs an installed nvcc or hipcc. */
@NullMarked
package dev.culebra.internal.toolchain;

import org.jspecify.annotations.NullMarked;
