/** Single elements: their precision, their bits, and their arithmetic on the host. */
@NullMarked
package dev.culebra.internal.element;

import org.jspecify.annotations.NullMarked;
