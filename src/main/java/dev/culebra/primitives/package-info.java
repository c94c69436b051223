/** Sort, scan, reduce, select and their kin, with operators written as Java lambdas. */
@NullMarked
package dev.culebra.primitives;

import org.jspecify.annotations.NullMarked;
