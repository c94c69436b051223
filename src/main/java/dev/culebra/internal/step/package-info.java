/** Parallel loops that are written once in Java and once in C++, and the job that runs them. */
@NullMarked
package dev.culebra.internal.step;

import org.jspecify.annotations.NullMarked;
