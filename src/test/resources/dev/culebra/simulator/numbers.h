#pragma once
#include <complex>

typedef std::complex<float> Complex;
typedef std::complex<double> DoubleComplex;

template <class T> T conjugate(T a) { return a; }
template <class T> std::complex<T> conjugate(std::complex<T> a) { return std::conj(a); }

// Calls define(letter, type, real type) for each precision.
#define EACH_PRECISION(define) \
  define(S, float, float) define(D, double, double) define(C, Complex, float) define(Z, DoubleComplex, double)
