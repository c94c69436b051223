/** Whole jobs: sums from Parquet files, and a distributed least-squares fit. */
@NullMarked
package dev.culebra.spark.example;

import org.jspecify.annotations.NullMarked;
