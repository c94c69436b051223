package dev.culebra.internal.step;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** What one queue does for every family: steps, and strided fills and copies. */
public interface Runner {
  void run(Call call, Precision precision, long count, Step step);

  /** {@return how many neighbouring elements one item of a merge or a scan should take} */
  int chunk();

  /** Writes {@code bits}, combined by exclusive or with the source if there is one. */
  void move(Call call, @Nullable Strided source, Strided target, Bits bits);
}
