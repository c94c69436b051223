/** DLPack's structures, to and from views. */
@NullMarked
package dev.culebra.internal.dlpack;

import org.jspecify.annotations.NullMarked;
