package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ComplexValueTest {
  @Test
  void arithmetic() {
    ComplexValue a = new ComplexValue(1, 2);
    ComplexValue b = new ComplexValue(3, -4);
    assertThat(a.plus(b)).isEqualTo(new ComplexValue(4, -2));
    assertThat(a.minus(b)).isEqualTo(new ComplexValue(-2, 6));
    assertThat(a.times(b)).isEqualTo(new ComplexValue(11, 2));
    assertThat(a.times(2).negate().conjugate()).isEqualTo(new ComplexValue(-2, 4));
    assertThat(new ComplexValue(0, 2).argument()).isEqualTo(Math.PI / 2);
    ComplexValue quotient = new ComplexValue(11e200, 2e200).dividedBy(b.times(1e200));
    assertThat(quotient.minus(a).abs()).isLessThan(1e-15);
  }
}
