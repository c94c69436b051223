package dev.culebra.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into blocks of whole lines. */
final class TextSource {
  private final InputStream input;
  private byte[] partialLine = {};
  private boolean ended;
  private @Nullable String fault;

  TextSource(InputStream input) {
    this.input = input;
  }

  /** Replaces the text with the next lines. Returns false at the end of the input, or a fault. */
  boolean fill(Text text) throws IOException {
    if (ended) {
      return false;
    }
    byte[] bytes = text.bytes;
    System.arraycopy(partialLine, 0, bytes, 0, partialLine.length);
    int length = read(bytes, partialLine.length);
    int end = length;
    if (ended && fault == null) {
      if (length > 0 && !isLineBreak(bytes[length - 1])) {
        bytes[end++] = '\n';
      }
    } else {
      // A last carriage return may be half of a line break.
      end -= end > 0 && bytes[end - 1] == '\r' ? 1 : 0;
      while (end > 0 && !isLineBreak(bytes[end - 1])) {
        end--;
      }
      partialLine = Arrays.copyOfRange(bytes, end, length);
      if (end == 0 && !ended) {
        stop("the line is longer than the limit of " + (Text.CAPACITY >> 10) + " KiB");
      }
    }
    bytes[end] = 0;
    text.position = 0;
    text.end = end;
    return end > 0;
  }

  /** Throws if the input stopped for another reason than its end. */
  void checkEndedWell(long line) throws MatrixMarketException {
    if (fault != null) {
      throw new MatrixMarketException(line, fault);
    }
  }

  private int read(byte[] bytes, int start) throws IOException {
    int length = start;
    try {
      while (length < Text.CAPACITY && !ended) {
        int count = input.read(bytes, length, Text.CAPACITY - length);
        ended = count < 0;
        length += Math.max(0, count);
      }
    } catch (ZipException | EOFException e) {
      stop(damaged(e));
    }
    return length;
  }

  static String damaged(IOException cause) {
    String detail = cause instanceof EOFException ? "it ends early" : cause.getMessage();
    return "the gzip data is damaged: " + detail;
  }

  private void stop(String cause) {
    fault = cause;
    ended = true;
  }

  private static boolean isLineBreak(byte next) {
    return next == '\n' || next == '\r';
  }
}
