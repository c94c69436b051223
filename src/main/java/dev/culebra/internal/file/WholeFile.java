package dev.culebra.internal.file;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a file so that a failure leaves the old one, and never half of the new one. */
public final class WholeFile {
  /** As many as Linux follows. */
  private static final int MOST_LINKS = 40;

  /** Writes a file's bytes. It may close the stream. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private WholeFile() {}

  /**
   * Writes a draft beside the file, and then renames it. A link is followed, and the file keeps its
   * permissions. A pipe, a device or an open descriptor is written directly.
   */
  public static void write(Path file, Contents contents) throws IOException {
    Path target = replaceable(file);
    if (target == null) {
      try (OutputStream out = Files.newOutputStream(file)) {
        contents.writeTo(out);
      }
      return;
    }
    boolean exists = Files.exists(target);
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.toString());
    }
    Path draft = target.resolveSibling(".culebra-" + UUID.randomUUID() + ".tmp");
    try {
      try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
        if (exists) {
          copyAccess(target, draft);
        }
        contents.writeTo(out);
      }
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(false);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** {@return the regular or absent file that a path leads to, or else null} */
  private static @Nullable Path replaceable(Path file) throws IOException {
    Path path = file.toAbsolutePath();
    for (int links = 0; links < MOST_LINKS && path.getParent() != null; links++) {
      Path folder = path.getParent().toRealPath();
      if (folder.startsWith("/proc") || folder.startsWith("/dev/fd")) {
        return null;
      } else if (!Files.isSymbolicLink(path)) {
        return Files.isRegularFile(path) || Files.notExists(path) ? path : null;
      }
      path = folder.resolve(Files.readSymbolicLink(path));
    }
    return null;
  }

  private static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributeView access = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (access != null) {
      PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
      try {
        access.setPermissions(old.permissions());
        access.setGroup(old.group());
        access.setOwner(old.owner());
      } catch (FileSystemException notAllowed) {
        // Only root may give a file away, and some file systems have no owners.
      }
    }
  }
}
