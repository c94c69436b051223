/**
 * Arrays and matrices in files: {@link dev.culebra.io.Npy}, {@link dev.culebra.io.Npz} and {@link
 * dev.culebra.io.MatrixMarket}.
 */
@NullMarked
package dev.culebra.io;

import org.jspecify.annotations.NullMarked;
