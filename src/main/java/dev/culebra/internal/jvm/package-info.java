/**
 * What the library asks of the JVM: a logger, Flight Recorder events, and threads with large
 * stacks.
 */
@NullMarked
package dev.culebra.internal.jvm;

import org.jspecify.annotations.NullMarked;
