/** Times Culebra and its peers on the same work, turn by turn. Start at {@code Rows}. */
@NullMarked
package dev.culebra.benchmarks;

import org.jspecify.annotations.NullMarked;
