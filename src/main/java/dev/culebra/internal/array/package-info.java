/** Plans a formula over whole arrays as a few passes, and runs those on each back end. */
@NullMarked
package dev.culebra.internal.array;

import org.jspecify.annotations.NullMarked;
