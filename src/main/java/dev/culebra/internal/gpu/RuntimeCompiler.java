package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.CompilationException;
import dev.culebra.VendorException;
import dev.culebra.internal.Events;
import dev.culebra.internal.Precision;
import dev.culebra.internal.cache.DiskCache;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Compiles device code with NVRTC or hipRTC, which need no compiler on the machine. */
public final class RuntimeCompiler {
  private final CompilerTable table;

  /** Machine code, and the symbol of each C++ name that was asked for. */
  @SuppressWarnings("ArrayRecordComponent") // handed over once, never compared
  public record Code(byte[] image, List<String> symbols) {}

  RuntimeCompiler(CompilerTable table) {
    this.table = table;
    table.library().load();
  }

  /** {@return the text of a file in the library's kernel folder} */
  public static String resource(String file) {
    try (InputStream in =
        RuntimeCompiler.class.getResourceAsStream("/dev/culebra/kernels/" + file)) {
      return new String(Objects.requireNonNull(in, file).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@return the machine code of one of the library's kernel files} */
  public byte[] compileOwn(String file, Precision precision, String architecture) {
    String source = resource("common.cuh") + "#line 1\n" + resource(file);
    return compileCached(file, source, architecture, List.of("-DPRECISION=" + precision.ordinal()));
  }

  /**
   * {@return machine code, from the disk cache if it is there} The source must include no file that
   * may change.
   */
  public byte[] compileCached(
      String name, String source, String architecture, List<String> options) {
    String key =
        String.join("\0", table.library().describe(), architecture, options.toString(), source);
    try {
      return Files.readAllBytes(
          DiskCache.get(
              key,
              ".bin",
              file ->
                  Files.write(
                      file, compile(name, source, architecture, options, List.of()).image)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compiles as C++17, and looks up {@code names}, such as {@code scale<float>}. */
  public Code compile(
      String name, String source, String architecture, List<String> options, List<String> names) {
    List<String> all = new ArrayList<>(List.of(table.architectureOption(architecture)));
    if (options.stream().noneMatch(option -> option.contains("-std"))) {
      all.add("-std=c++17");
    }
    all.addAll(options);
    Events.Compile event = new Events.Compile();
    event.begin();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ADDRESS);
      check(
          table.createProgram(handle, arena.allocateFrom(source), arena.allocateFrom(name)),
          "CreateProgram");
      try {
        return build(arena, handle.get(ADDRESS, 0), name, all, names);
      } finally {
        table.destroyProgram(handle);
        event.finish(table.name(), name);
      }
    }
  }

  private Code build(
      Arena arena, MemorySegment program, String name, List<String> options, List<String> names) {
    List<MemorySegment> expressions = names.stream().map(arena::allocateFrom).toList();
    expressions.forEach(
        expression -> check(table.addNameExpression(program, expression), "AddNameExpression"));
    MemorySegment pointers = arena.allocate(ADDRESS, options.size());
    for (int i = 0; i < options.size(); i++) {
      pointers.setAtIndex(ADDRESS, i, arena.allocateFrom(options.get(i)));
    }
    MemorySegment out = arena.allocate(JAVA_LONG);
    int status = table.compileProgram(program, options.size(), pointers);
    if (status != 0) {
      check(table.getProgramLogSize(program, out), "GetProgramLogSize");
      MemorySegment log = arena.allocate(out.get(JAVA_LONG, 0) + 1);
      table.getProgramLog(program, log);
      throw new CompilationException(
          name, log.getString(0) + "\n" + GpuStatus.text(table.errorString(status)));
    }
    check(table.getCodeSize(program, out), "GetCodeSize");
    MemorySegment code = arena.allocate(out.get(JAVA_LONG, 0));
    check(table.getCode(program, code), "GetCode");
    List<String> symbols = new ArrayList<>();
    for (MemorySegment expression : expressions) {
      check(table.getLoweredName(program, expression, out), "GetLoweredName");
      symbols.add(GpuStatus.text(out.get(ADDRESS, 0)));
    }
    return new Code(code.toArray(JAVA_BYTE), symbols);
  }

  private void check(int status, String function) {
    if (status != 0) {
      throw new VendorException(
          table.name() + function, GpuStatus.text(table.errorString(status)), "status " + status);
    }
  }
}
