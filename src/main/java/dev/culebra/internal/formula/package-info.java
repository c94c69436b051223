/**
 * The compiler of formulas. Its stages are the packages graph, simplify, schedule, lower, gpu or
 * host, and run.
 */
@NullMarked
package dev.culebra.internal.formula;

import org.jspecify.annotations.NullMarked;
