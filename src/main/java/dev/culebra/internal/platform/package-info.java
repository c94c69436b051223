/** Opens devices. It alone knows every vendor and every family. */
@NullMarked
package dev.culebra.internal.platform;

import org.jspecify.annotations.NullMarked;
