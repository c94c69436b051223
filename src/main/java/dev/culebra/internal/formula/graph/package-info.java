/** Stage 1: a formula as a graph of operations on whole arrays. */
@NullMarked
package dev.culebra.internal.formula.graph;

import org.jspecify.annotations.NullMarked;
