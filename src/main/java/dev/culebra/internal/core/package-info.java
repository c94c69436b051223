/**
 * The gate between a buffer and its address, with the ownership, pool and captures that it guards.
 */
@NullMarked
package dev.culebra.internal.core;

import org.jspecify.annotations.NullMarked;
