/** The declaration of a family of routines. */
@NullMarked
package dev.culebra.internal.family;

import org.jspecify.annotations.NullMarked;
