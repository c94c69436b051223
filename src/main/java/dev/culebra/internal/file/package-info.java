/** Writing the user's files. */
@NullMarked
package dev.culebra.internal.file;

import org.jspecify.annotations.NullMarked;
