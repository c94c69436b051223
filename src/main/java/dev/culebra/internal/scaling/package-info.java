/** What the factorisations and the solvers share to judge a problem apart from its units. */
@NullMarked
package dev.culebra.internal.scaling;

import org.jspecify.annotations.NullMarked;
