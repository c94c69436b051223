/** Finds and opens the vendors' libraries, and links the generated bindings to them. */
@NullMarked
package dev.culebra.internal.load;

import org.jspecify.annotations.NullMarked;
