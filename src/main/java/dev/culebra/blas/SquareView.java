package dev.culebra.blas;

import dev.culebra.DeviceMatrix;

/** What the matrices that one triangle defines have in common. */
abstract sealed class SquareView permits Symmetric, Hermitian, Triangular {
  final Triangle triangle;

  SquareView(Triangle triangle) {
    this.triangle = triangle;
  }

  /** {@return the number of rows, and of columns} */
  public long order() {
    return triangle.order();
  }

  /** {@return the triangle that is stored} */
  public Fill fill() {
    return triangle.fill();
  }

  /** {@return the matrix that holds the triangle, in full, band or packed layout} */
  public DeviceMatrix<?> elements() {
    return triangle.elements();
  }

  /** {@return the number of stored diagonals beside the main one} */
  public long bandwidth() {
    return triangle.bandwidth();
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + " " + triangle;
  }
}
