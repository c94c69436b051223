/** Culebra inside Spark's tasks. Start at {@link dev.culebra.spark.TaskDevice}. */
@NullMarked
package dev.culebra.spark;

import org.jspecify.annotations.NullMarked;
