package dev.culebra.internal.jvm;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * Flight Recorder events. The first use of an event's class starts much of the recorder, so none is
 * touched until someone else has started it.
 */
public final class Events {
  /** A runtime that jlink made for a program on the class path may lack the module. */
  private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private static final Unrecorded UNRECORDED = new Unrecorded();

  /** A copy under way. */
  public interface Copying {
    void finish(String from, String to, long bytes);
  }

  /** A compilation under way. */
  public interface Compiling {
    void finish(String compiler, String unit);
  }

  private Events() {}

  private static boolean isRecording() {
    return HAS_RECORDER && FlightRecorder.isInitialized();
  }

  public static Copying beginCopy() {
    return isRecording() ? new Copy() : UNRECORDED;
  }

  public static Compiling beginCompilation() {
    return isRecording() ? new Compile() : UNRECORDED;
  }

  public static void noteAllocation(Object device, long bytes) {
    if (isRecording()) {
      new Allocate().finish(device, bytes);
    }
  }

  private static final class Unrecorded implements Copying, Compiling {
    @Override
    public void finish(String from, String to, long bytes) {}

    @Override
    public void finish(String compiler, String unit) {}
  }

  @Name("dev.culebra.Allocation")
  @Label("Device Allocation")
  @Category("Culebra")
  static final class Allocate extends Event {
    @Label("Device")
    String device = "";

    @Label("Size")
    @DataAmount
    long bytes;

    void finish(Object device, long bytes) {
      if (shouldCommit()) {
        this.device = device.toString();
        this.bytes = bytes;
        commit();
      }
    }
  }

  @Name("dev.culebra.Copy")
  @Label("Device Copy")
  @Description("The duration is the caller's: an asynchronous copy only joins the queue")
  @Category("Culebra")
  static final class Copy extends Event implements Copying {
    @Label("From")
    String from = "";

    @Label("To")
    String to = "";

    @Label("Size")
    @DataAmount
    long bytes;

    Copy() {
      begin();
    }

    @Override
    public void finish(String from, String to, long bytes) {
      if (shouldCommit()) {
        this.from = from;
        this.to = to;
        this.bytes = bytes;
        commit();
      }
    }
  }

  @Name("dev.culebra.Compilation")
  @Label("Kernel Compilation")
  @Category("Culebra")
  static final class Compile extends Event implements Compiling {
    @Label("Compiler")
    String compiler = "";

    @Label("Unit")
    String unit = "";

    Compile() {
      begin();
    }

    @Override
    public void finish(String compiler, String unit) {
      if (shouldCommit()) {
        this.compiler = compiler;
        this.unit = unit;
        commit();
      }
    }
  }
}
