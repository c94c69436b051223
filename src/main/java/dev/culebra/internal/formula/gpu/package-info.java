/** Stage 5 on a GPU: a kernel as C++, and its launch. */
@NullMarked
package dev.culebra.internal.formula.gpu;

import org.jspecify.annotations.NullMarked;
