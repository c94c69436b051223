package dev.culebra.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The JDK's correctly rounded parser is the reference. */
class DecimalTest {
  private final Random random = new Random(1);

  @Test
  void roundsEdgeCasesCorrectly() throws IOException {
    check(
        List.of(
            """
            0 -0.0 .5 5. 1e22 1e23 9007199254740993 9007199254740995 9999999999999999999
            18446744073709551616 4.9e-324 2.4e-324 1e-999 2.2250738585072011e-308
            2.2250738585072014e-308 1.7976931348623157e308 0.99999999999999999999999 0e99999999
            0.000000000000000000000000000001234 00000000000000000000000001 1e-00000000000000000003"""
                .split("\\s+")));
  }

  @Test
  void roundsRandomDigitsCorrectly() throws IOException {
    var numbers = new ArrayList<String>();
    for (int k = 0; k < 50_000; k++) {
      var digits = new StringBuilder();
      random.ints(random.nextInt(1, 26), 0, 10).forEach(digits::append);
      digits.insert(random.nextInt(digits.length() + 1), '.');
      numbers.add(digits + "E" + random.nextInt(-340, 280));
    }
    check(numbers);
  }

  @Test
  void roundsNearHalfwayCorrectly() throws IOException {
    var numbers = new ArrayList<String>();
    for (int k = 0; k < 20_000; k++) {
      double low = Math.scalb(random.nextDouble(1, 2), random.nextInt(-200, 200));
      BigDecimal halfway = new BigDecimal(low).add(new BigDecimal(Math.ulp(low) / 2));
      numbers.add(halfway.round(new MathContext(random.nextInt(17, 24))).toString());
    }
    check(numbers);
  }

  private static void check(List<String> numbers) throws IOException {
    String header = "%%MatrixMarket vector array real general\n" + numbers.size() + "\n";
    double[] read = Matrices.real(header + String.join("\n", numbers)).values();
    for (int k = 0; k < read.length; k++) {
      assertThat(Double.valueOf(read[k]))
          .as(numbers.get(k))
          .isEqualTo(Double.valueOf(numbers.get(k)));
    }
    assertThat(read).hasSameSizeAs(numbers);
  }
}
