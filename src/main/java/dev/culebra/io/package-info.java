/**
 * Arrays and matrices in files: {@link dev.culebra.io.Npy}, {@link dev.culebra.io.Npz} and {@link
 * dev.culebra.io.MatrixMarket}; and arrays of other libraries: {@link dev.culebra.io.DlPack}.
 */
@NullMarked
package dev.culebra.io;

import org.jspecify.annotations.NullMarked;
