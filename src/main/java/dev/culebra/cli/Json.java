package dev.culebra.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A JSON object being written, in ASCII. A number that is not finite becomes null. */
final class Json {
  private final StringJoiner members = new StringJoiner(", ", "{", "}");

  Json put(String name, @Nullable Object value) {
    members.add(render(name) + ": " + render(value));
    return this;
  }

  private static String render(@Nullable Object value) {
    return switch (value) {
      case String text -> text.chars().mapToObj(Json::escape).collect(joining("", "\"", "\""));
      case List<?> items -> items.stream().map(Json::render).collect(joining(", ", "[", "]"));
      case Double number when !Double.isFinite(number) -> "null";
      case null, default -> String.valueOf(value);
    };
  }

  private static String escape(int c) {
    return switch (c) {
      case '"', '\\' -> "\\" + (char) c;
      case '\n' -> "\\n";
      default -> c < ' ' || c > '~' ? "\\u%04x".formatted(c) : Character.toString(c);
    };
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
