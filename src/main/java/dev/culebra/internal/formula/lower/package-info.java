/** Stage 4: each kernel as loops over single elements, and the plan that lists them. */
@NullMarked
package dev.culebra.internal.formula.lower;

import org.jspecify.annotations.NullMarked;
