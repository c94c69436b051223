/** Stage 5 on the host: a kernel as loops over tiles that stay in the cache. */
@NullMarked
package dev.culebra.internal.formula.host;

import org.jspecify.annotations.NullMarked;
