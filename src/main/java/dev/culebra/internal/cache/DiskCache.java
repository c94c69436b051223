package dev.culebra.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.culebra.CulebraException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.CRC32C;

/**
 * Files that are slow to make, kept between runs. The folder may be deleted at any time.
 *
 * <p>An entry is a folder named by the hash of its key, and its file is named by the checksum of
 * its own bytes. So one rename publishes a file together with its checksum, processes that race
 * need no lock, and a file is never changed under a process that has loaded it.
 */
public final class DiskCache {
  /** Makes an entry's file. */
  @FunctionalInterface
  public interface Producer {
    /** Creates or overwrites {@code file}. */
    void write(Path file) throws IOException;
  }

  private static final ConcurrentMap<Path, ReentrantLock> LOCKS = new ConcurrentHashMap<>();

  private final Path root;

  DiskCache(Path root) {
    this.root = root;
  }

  /** {@return the user's cached file for {@code key}, made first if it is absent or damaged} */
  public static Path get(String key, String suffix, Producer producer) {
    return new DiskCache(userFolder()).fetch(key, suffix, producer);
  }

  /** {@return a short name for {@code text}, safe in a file name} */
  public static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  Path fetch(String key, String suffix, Producer producer) {
    Path entry = root.resolve(hash(key));
    ReentrantLock lock = LOCKS.computeIfAbsent(entry, _ -> new ReentrantLock());
    lock.lock();
    try {
      createPrivateRoot();
      Files.createDirectories(entry);
      Optional<Path> found = findIntact(entry, suffix);
      return found.isPresent() ? found.get() : produce(entry, suffix, producer);
    } catch (IOException e) {
      throw new CulebraException(
          "cannot use the compile cache in " + root + " (CULEBRA_CACHE moves it): " + e, e);
    } finally {
      lock.unlock();
    }
  }

  private static Path userFolder() {
    String chosen = System.getProperty("culebra.cache", System.getenv("CULEBRA_CACHE"));
    if (chosen != null && !chosen.isEmpty()) {
      return Path.of(chosen).toAbsolutePath();
    }
    String caches = System.getenv("XDG_CACHE_HOME");
    return caches == null || caches.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "culebra")
        : Path.of(caches, "culebra");
  }

  /** We run what we find here, so nobody else may be able to write to it. */
  private void createPrivateRoot() throws IOException {
    if (!root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(root);
      return;
    }
    Files.createDirectories(
        root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    PosixFileAttributes folder =
        Files.getFileAttributeView(root, PosixFileAttributeView.class).readAttributes();
    if (folder.permissions().contains(PosixFilePermission.GROUP_WRITE)
        || folder.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException("other users can write to it; run chmod 700 on it");
    }
    // A container's user often has no name, so a file of our own tells who we are.
    Path ours = Files.createTempFile(root, "owner", ".tmp");
    try {
      if (!Files.getOwner(ours).equals(folder.owner())) {
        throw new IOException("it belongs to another user, " + folder.owner());
      }
    } finally {
      Files.delete(ours);
    }
  }

  private static Optional<Path> findIntact(Path entry, String suffix) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(entry, "[0-9a-f]*")) {
      for (Path file : files) {
        if (file.endsWith(checksum(file) + suffix)) {
          return Optional.of(file);
        }
      }
    }
    return Optional.empty();
  }

  private static Path produce(Path entry, String suffix, Producer producer) throws IOException {
    Path draft = Files.createTempFile(entry, "tmp", suffix);
    try {
      producer.write(draft);
      return Files.move(draft, entry.resolve(checksum(draft) + suffix), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String checksum(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return Long.toHexString(crc.getValue()) + "-" + bytes.length;
  }
}
