package dev.culebra.internal.kernel;

import dev.culebra.DeviceArray;
import dev.culebra.ElementKind;
import dev.culebra.PinnedBuffer;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a kernel's parameter is, as far as a wrong argument of the right size would go unnoticed.
 */
public enum Parameter {
  OTHER("anything"),
  INTEGER("an integer"),
  FLOATING("a float or a double"),
  POINTER("a pointer"),
  FLOATS("a pointer to floats"),
  DOUBLES("a pointer to doubles");

  /** Follows a source. An instance of its kernel spells the ordinals above in its symbol. */
  static final String PROBE =
      """

      template <int... kinds> struct culebra_kinds {};
      template <class Kinds> __global__ void culebra_probe() {}
      template <class T> struct culebra_kind { enum { value = 0 }; };
      template <class T> struct culebra_kind<T*> { enum { value = 3 }; };
      template <class T> struct culebra_kind<const T*> : culebra_kind<T*> {};
      #define CULEBRA_KIND(T, kind) template <> struct culebra_kind<T> { enum { value = kind }; };
      CULEBRA_KIND(int, 1) CULEBRA_KIND(long, 1) CULEBRA_KIND(long long, 1)
      CULEBRA_KIND(unsigned, 1) CULEBRA_KIND(unsigned long, 1) CULEBRA_KIND(unsigned long long, 1)
      CULEBRA_KIND(float, 2) CULEBRA_KIND(double, 2) CULEBRA_KIND(float*, 4) CULEBRA_KIND(double*, 5)
      template <class Kernel> struct culebra_of { typedef culebra_kinds<> kinds; };
      template <class... T> struct culebra_of<void (*)(T...)> {
        typedef culebra_kinds<culebra_kind<T>::value...> kinds;
      };
      """;

  private static final Pattern ORDINAL = Pattern.compile("Li(\\d)E");

  private final String description;

  Parameter(String description) {
    this.description = description;
  }

  /** {@return the C++ name whose symbol {@link #read} takes} */
  static String probeOf(String kernel) {
    return "culebra_probe<culebra_of<decltype(+(" + kernel + "))>::kinds>";
  }

  static List<Parameter> read(String symbol) {
    return ORDINAL
        .matcher(symbol)
        .results()
        .map(match -> values()[Integer.parseInt(match.group(1))])
        .toList();
  }

  /** A long may be an address, and a buffer of integers may hold anything. */
  public boolean takes(Object argument) {
    return switch (argument) {
      case Float _, Double _ -> this == FLOATING || this == OTHER;
      case Number _ -> this != FLOATING;
      case DeviceArray<?> view -> takesPointerTo(view.type().kind());
      case PinnedBuffer<?> pinned -> takesPointerTo(pinned.type().kind());
      default -> true;
    };
  }

  private boolean takesPointerTo(ElementKind kind) {
    return switch (this) {
      case FLOATING -> false;
      case FLOATS -> kind != ElementKind.F64 && kind != ElementKind.C128;
      case DOUBLES -> kind != ElementKind.F32 && kind != ElementKind.C64;
      default -> true;
    };
  }

  @Override
  public String toString() {
    return description;
  }
}
