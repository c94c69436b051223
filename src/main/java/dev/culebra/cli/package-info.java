/** The command line: a client of the public API, and not part of it. */
@NullMarked
package dev.culebra.cli;

import org.jspecify.annotations.NullMarked;
