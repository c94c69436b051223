/**
 * Culebra inside Spark's tasks. Start at {@link dev.culebra.spark.TaskDevice} and {@link
 * dev.culebra.spark.Partition}.
 */
@NullMarked
package dev.culebra.spark;

import org.jspecify.annotations.NullMarked;
