/** What each operation does to single elements, in Java and in C++. */
@NullMarked
package dev.culebra.internal.formula.scalar;

import org.jspecify.annotations.NullMarked;
