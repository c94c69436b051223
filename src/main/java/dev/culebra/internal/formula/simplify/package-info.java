/**
 * Stage 2: equal parts are merged, addresses and numbers become arguments, and checks get their
 * guards.
 */
@NullMarked
package dev.culebra.internal.formula.simplify;

import org.jspecify.annotations.NullMarked;
