/** The primitives on CUB and rocPRIM, and our own kernels for what those lack. */
@NullMarked
package dev.culebra.internal.primitives.gpu;

import org.jspecify.annotations.NullMarked;
