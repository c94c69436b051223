/** Stage 3: which nodes share a kernel, and which are stored. */
@NullMarked
package dev.culebra.internal.formula.schedule;

import org.jspecify.annotations.NullMarked;
