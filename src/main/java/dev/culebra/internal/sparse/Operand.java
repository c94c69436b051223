package dev.culebra.internal.sparse;

/** A stored matrix as a routine is to see it. A real one is never conjugated. */
public record Operand(Csr stored, boolean transposed, boolean conjugated) {
  public static Operand of(Csr stored) {
    return new Operand(stored, false, false);
  }

  public long rows() {
    return transposed ? stored.cols() : stored.rows();
  }

  public long cols() {
    return transposed ? stored.rows() : stored.cols();
  }

  public Operand transpose() {
    return new Operand(stored, !transposed, conjugated);
  }

  public Operand conjugate() {
    return new Operand(stored, transposed, !conjugated && stored.type().kind().isComplex());
  }

  boolean isPlain() {
    return !transposed && !conjugated;
  }

  @Override
  public String toString() {
    return stored.type() + "[" + rows() + " x " + cols() + ", " + stored.nnz() + " entries]";
  }
}
