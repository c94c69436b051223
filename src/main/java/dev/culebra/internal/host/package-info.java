/** The back end that runs on the CPU. */
@NullMarked
package dev.culebra.internal.host;

import org.jspecify.annotations.NullMarked;
