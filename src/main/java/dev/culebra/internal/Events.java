package dev.culebra.internal;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** Flight Recorder events. With no recording their methods are empty, and the JIT removes them. */
public final class Events {
  private Events() {}

  @Name("dev.culebra.Allocation")
  @Label("Device Allocation")
  @Category("Culebra")
  static final class Allocate extends Event {
    @Label("Device")
    String device = "";

    @Label("Size")
    @DataAmount
    long bytes;
  }

  /** A copy, timed from {@code begin()} to {@link #finish}. */
  @Name("dev.culebra.Copy")
  @Label("Device Copy")
  @Description("The duration is the caller's: an asynchronous copy only joins the queue")
  @Category("Culebra")
  public static final class Copy extends Event {
    @Label("From")
    String from = "";

    @Label("To")
    String to = "";

    @Label("Size")
    @DataAmount
    long bytes;

    public void finish(String from, String to, long bytes) {
      if (shouldCommit()) {
        this.from = from;
        this.to = to;
        this.bytes = bytes;
        commit();
      }
    }
  }

  /** A compilation, timed from {@code begin()} to {@link #finish}. */
  @Name("dev.culebra.Compilation")
  @Label("Kernel Compilation")
  @Category("Culebra")
  public static final class Compile extends Event {
    @Label("Compiler")
    String compiler = "";

    @Label("Unit")
    String unit = "";

    public void finish(String compiler, String unit) {
      if (shouldCommit()) {
        this.compiler = compiler;
        this.unit = unit;
        commit();
      }
    }
  }
}
