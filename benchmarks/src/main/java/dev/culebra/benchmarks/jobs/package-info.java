/** Whole jobs, as a user would write them. Each has a twin in {@code peers/torch_jobs.py}. */
@NullMarked
package dev.culebra.benchmarks.jobs;

import org.jspecify.annotations.NullMarked;
