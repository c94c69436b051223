package dev.culebra.internal.element;

import dev.culebra.internal.step.Step;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A record's C++, in the terms of {@code steps.cuh}. Its struct is generated, with the record's own
 * fields. For a {@link Step} this is the body of {@code at(i)}, and for a record that a step holds,
 * the struct's methods.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(java.lang.annotation.ElementType.TYPE)
public @interface Cpp {
  String value();
}
