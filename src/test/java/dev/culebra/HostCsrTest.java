package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HostCsrTest {
  private static final int[] OFFSETS = {0, 2};
  private static final int[] COLUMNS = {0, 1};

  @Test
  void floatsAreHeldExactly() {
    float[] values = {0.1f, Float.MIN_VALUE, Float.NEGATIVE_INFINITY, -0f};
    HostCsr<C64> a = HostCsr.of(C64.TYPE, 1, 2, OFFSETS, COLUMNS, values);
    assertThat(a.values()).containsExactly(0x1.99999ap-4, 0x1p-149, Double.NEGATIVE_INFINITY, -0.0);
    assertThat(a.floatValues()).isEqualTo(values);
    assertThatThrownBy(() -> HostCsr.of(F32.TYPE, 1, 2, OFFSETS, COLUMNS, values))
        .hasMessageContaining("values has 4 numbers");
  }

  @Test
  void aDoubleIsRoundedButNeverToInfinity() {
    double[] values = {0.1, 3};
    HostCsr<F64> a = HostCsr.of(F64.TYPE, 1, 2, OFFSETS, COLUMNS, values);
    assertThat(a.floatValues()).containsExactly(0.1f, 3);
    values[1] = 1e300;
    assertThatThrownBy(a::floatValues)
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContaining("position 1");
  }
}
