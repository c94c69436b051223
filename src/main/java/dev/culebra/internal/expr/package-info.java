/** Expressions: their tree, their C++, and their evaluator on the host. */
@NullMarked
package dev.culebra.internal.expr;

import org.jspecify.annotations.NullMarked;
