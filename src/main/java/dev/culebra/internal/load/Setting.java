package dev.culebra.internal.load;

import java.util.Locale;
import java.util.Optional;

/** What the user gives as a system property, or as the like-named environment variable. */
public record Setting(String property) {
  String variable() {
    return property.toUpperCase(Locale.ROOT).replace('.', '_');
  }

  public Optional<String> value() {
    return Optional.ofNullable(System.getProperty(property, System.getenv(variable())))
        .filter(value -> !value.isBlank());
  }

  @Override
  public String toString() {
    return "-D" + property + " or " + variable();
  }
}
