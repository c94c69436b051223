package dev.culebra;

/**
 * Names the Java array in which an element type enters and leaves a device. A complex element takes
 * two entries of it: the real part, then the imaginary part.
 *
 * @param <A> the array type, such as {@code double[]}
 */
public sealed interface CarriedBy<A> extends Element
    permits I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C64, C128 {}
