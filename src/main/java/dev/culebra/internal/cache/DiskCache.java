package dev.culebra.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.culebra.CulebraException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Files that are slow to make, kept between runs. The folder may be deleted at any time.
 *
 * <p>An entry is a folder named by the hash of its key, and its file is named by the checksum of
 * its own bytes. So one rename publishes a file together with its checksum, processes that race
 * need no lock, and a file is never changed under a process that has loaded it.
 */
public final class DiskCache {

  private static final long MOST_BYTES = 1L << 30;

  /** Windows adds one of its own to the name of a library that has none. */
  private static final String SUFFIX = ".bin";

  /** Sizing the folder reads every entry, so only about one new entry in so many does it. */
  private static final int PRUNE_EVERY = 64;

  /** What this process is making, so that its other threads wait and do not make it too. */
  private static final Map<Path, CompletableFuture<Boolean>> MAKING = new ConcurrentHashMap<>();

  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final Path root;
  private final long mostBytes;

  DiskCache(Path root, long mostBytes) {
    this.root = root;
    this.mostBytes = mostBytes;
  }

  /**
   * {@return the user's cached bytes for {@code key}, made first if they are absent or damaged}
   * Where the folder cannot be used, they are made each time.
   */
  public static byte[] get(String key, Supplier<byte[]> maker) {
    return new DiskCache(userFolder(), MOST_BYTES).fetch(key, maker).bytes;
  }

  /** {@return the same as a file, which is a temporary one where the folder cannot be used} */
  public static Path getFile(String key, Supplier<byte[]> maker) {
    Found found = new DiskCache(userFolder(), MOST_BYTES).fetch(key, maker);
    if (found.file != null) {
      return found.file;
    }
    try {
      Path file = Files.createTempFile("culebra", null);
      file.toFile().deleteOnExit();
      return Files.write(file, found.bytes);
    } catch (IOException e) {
      throw new CulebraException("cannot write to the compile cache or java.io.tmpdir: " + e, e);
    }
  }

  /** Bytes that may be too many for the heap. */
  public interface Source {
    InputStream open() throws IOException;
  }

  /**
   * {@return the user's cached copy of {@code source}}
   *
   * @param key one of a few constants. It gets a weak hash, since SHA-256 is slow to start.
   * @throws IOException if the folder cannot be used
   */
  public static Path getCopy(String key, Source source) throws IOException {
    DiskCache cache = new DiskCache(userFolder(), MOST_BYTES);
    Path entry = cache.root.resolve(HexFormat.of().toHexDigits(key.hashCode()).repeat(4));
    Path found = cache.find(entry);
    return found != null ? found : cache.store(entry, source);
  }

  record Found(byte[] bytes, @Nullable Path file) {}

  /** {@return a short name for {@code text}, safe in a file name} */
  public static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  /** Machines of several kinds may share a home folder. */
  private Path entryOf(String key) {
    return root.resolve(hash(System.getProperty("os.name") + System.getProperty("os.arch") + key));
  }

  Found fetch(String key, Supplier<byte[]> maker) {
    Path entry = entryOf(key);
    CompletableFuture<Boolean> mine = new CompletableFuture<>();
    try {
      for (var other = MAKING.putIfAbsent(entry, mine);
          other != null;
          other = MAKING.putIfAbsent(entry, mine)) {
        other.join();
      }
      return findOrMake(entry, maker);
    } finally {
      MAKING.remove(entry, mine);
      mine.complete(true);
    }
  }

  private Found findOrMake(Path entry, Supplier<byte[]> maker) {
    byte[] bytes = null;
    // An interrupt closes the file that a thread reads.
    boolean interrupted = Thread.interrupted();
    try {
      Path found = find(entry);
      if (found != null) {
        return new Found(Files.readAllBytes(found), found);
      }
      byte[] made = maker.get();
      bytes = made;
      return new Found(made, store(entry, () -> new ByteArrayInputStream(made)));
    } catch (IOException e) {
      if (!WARNED.getAndSet(true)) {
        System.getLogger("dev.culebra")
            .log(
                Level.WARNING,
                "Compiled code is not kept: cannot use "
                    + root
                    + " (CULEBRA_CACHE moves it): "
                    + e);
      }
      return new Found(bytes != null ? bytes : maker.get(), null);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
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
    // A temporary file's name would seed a SecureRandom, which is slow to start.
    Path ours = Files.createFile(root.resolve("owner" + ThreadLocalRandom.current().nextLong()));
    try {
      if (!Files.getOwner(ours).equals(folder.owner())) {
        throw new IOException("it belongs to another user, " + folder.owner());
      }
    } finally {
      Files.delete(ours);
    }
  }

  /** {@return the entry's file, if it has one that is intact} */
  private @Nullable Path find(Path entry) throws IOException {
    createPrivateRoot();
    Files.createDirectories(entry);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(entry)) {
      for (Path file : files) {
        if (file.toString().endsWith(SUFFIX) && file.endsWith(nameFor(file))) {
          entry.toFile().setLastModified(System.currentTimeMillis());
          return file;
        }
      }
    }
    return null;
  }

  private Path store(Path entry, Source source) throws IOException {
    Path draft = Files.createTempFile(entry, "tmp", null);
    try {
      try (InputStream in = source.open();
          OutputStream out = Files.newOutputStream(draft)) {
        in.transferTo(out);
      }
      Path file = Files.move(draft, entry.resolve(nameFor(draft)), ATOMIC_MOVE);
      if (Files.size(file) > mostBytes / 1024 || entry.hashCode() % PRUNE_EVERY == 0) {
        prune(entry);
      }
      return file;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Deletes the entries that were used longest ago, and nothing that is not an entry. */
  private void prune(Path newest) throws IOException {
    record Dated(File folder, long used) {}
    List<Dated> entries = new ArrayList<>();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, "[0-9a-f]".repeat(32))) {
      for (Path folder : folders) {
        long used = folder.equals(newest) ? Long.MAX_VALUE : folder.toFile().lastModified();
        entries.add(new Dated(folder.toFile(), used));
      }
    }
    entries.sort(Comparator.comparingLong(Dated::used).reversed());
    long total = 0;
    for (Dated entry : entries) {
      List<File> files = List.of(Objects.requireNonNullElse(entry.folder.listFiles(), new File[0]));
      total += files.stream().mapToLong(File::length).sum();
      if (total > mostBytes && entry.used != Long.MAX_VALUE) {
        files.forEach(File::delete);
        entry.folder.delete();
      }
    }
  }

  private static String nameFor(Path file) throws IOException {
    try (var in = new CheckedInputStream(new FileInputStream(file.toFile()), new CRC32C())) {
      long length = in.transferTo(OutputStream.nullOutputStream());
      return Long.toHexString(in.getChecksum().getValue()) + "-" + length + SUFFIX;
    }
  }
}
