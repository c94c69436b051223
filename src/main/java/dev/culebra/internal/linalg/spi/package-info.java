/** What a back end of dense factorisations must do. */
@NullMarked
package dev.culebra.internal.linalg.spi;

import org.jspecify.annotations.NullMarked;
