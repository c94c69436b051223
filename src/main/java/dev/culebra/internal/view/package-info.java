/** Where an operand's elements lie, and checks of sizes and overlap. */
@NullMarked
package dev.culebra.internal.view;

import org.jspecify.annotations.NullMarked;
