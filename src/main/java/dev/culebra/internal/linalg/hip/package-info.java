/** The table of hipSOLVER. */
@NullMarked
package dev.culebra.internal.linalg.hip;

import org.jspecify.annotations.NullMarked;
