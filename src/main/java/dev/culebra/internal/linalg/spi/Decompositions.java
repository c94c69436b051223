package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/**
 * The thin SVDs of packed matrices that stand side by side, as their results do. None is wide or
 * empty, and each is scaled by {@code Ranges}. They are overwritten.
 *
 * @param width the columns of each
 * @param u like {@code vh}, {@link Strided#NONE} if only the values are wanted
 */
public record Decompositions(
    Strided a, long width, Strided u, Values values, Strided vh, Indices info) {
  public long count() {
    return a.cols() / width;
  }
}
