/** The table of cuSOLVER. */
@NullMarked
package dev.culebra.internal.linalg.cuda;

import org.jspecify.annotations.NullMarked;
