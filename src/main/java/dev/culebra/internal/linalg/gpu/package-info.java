/** Dense factorisations on either vendor's GPU. */
@NullMarked
package dev.culebra.internal.linalg.gpu;

import org.jspecify.annotations.NullMarked;
