package dev.culebra.internal.gpu;

/** Cuts a batch of matrices into pieces that a vendor's solver can take at once. */
public final class BatchPieces {
  /** rocSOLVER makes a batch its grid's y or z, which RDNA4 limits to 65,536. */
  public static final int LARGEST = 65_535;

  /** Work on {@code size} items from {@code first}. */
  public interface Piece {
    void run(long first, int size);
  }

  private BatchPieces() {}

  public static void forEach(long count, int most, Piece piece) {
    for (long first = 0; first < count; first += most) {
      piece.run(first, (int) Math.min(most, count - first));
    }
  }
}
