package dev.culebra.testing;

import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Counts what is copied to the host, by the library's flight recorder events. */
public final class Downloads {
  private Downloads() {}

  public static long bytesDuring(Runnable work, Path scratchFolder) throws IOException {
    Path file = scratchFolder.resolve("copies.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      work.run();
      recording.dump(file);
    }
    return RecordingFile.readAllEvents(file).stream()
        .filter(event -> event.getEventType().getName().equals("dev.culebra.Copy"))
        .filter(event -> event.getString("to").equals("memory"))
        .mapToLong(event -> event.getLong("bytes"))
        .sum();
  }
}
