package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.CompilationException;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.VendorException;
import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.core.ExitGuard;
import dev.culebra.internal.jvm.Events;
import dev.culebra.internal.jvm.LargeStack;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Compiles device code with NVRTC or hipRTC, which need no compiler on the machine. */
public final class RuntimeCompiler {
  /** Enough for what headers and macros add: 30,000 levels of nesting. */
  private static final long LEAST_STACK_BYTES = 256L << 20;

  /** NVRTC 13 takes up to 2.5 KB for each bracket or operator that nests. */
  private static final long STACK_BYTES_PER_LEVEL = 4096;

  private final CompilerTable table;

  /** Machine code, and the symbol of each C++ name that was asked for. */
  @SuppressWarnings("ArrayRecordComponent") // handed over once, never compared
  public record Code(byte[] image, List<String> symbols) {}

  public RuntimeCompiler(CompilerTable table) {
    this.table = table;
    table.library().load();
  }

  /** {@return the compiler's name, version and file} */
  public String describe() {
    return table.library().describe();
  }

  /** {@return machine code, from the disk cache if it is there} */
  public byte[] compileCached(KernelSource source, String architecture) {
    String text = source.text();
    List<String> options = source.contracts() ? List.of() : List.of(table.noContraction());
    return DiskCache.get(
        String.join("\0", describe(), architecture, options.toString(), text),
        () -> compile(source.name(), text, architecture, options, List.of()).image);
  }

  /** {@return what to compile for} A GPU newer than the compiler gets PTX, for its driver. */
  private Target target(String architecture) {
    List<Integer> known = table.capabilities();
    if (known.isEmpty() || known.contains(Vendor.capability(architecture))) {
      return new Target(table.architectureOption(architecture), false);
    }
    int nearest =
        known.stream()
            .filter(capability -> capability < Vendor.capability(architecture))
            .max(Integer::compare)
            .orElseThrow(
                () ->
                    new DeviceUnavailableException(
                        describe() + " cannot compile for " + architecture + "; use CUDA 12"));
    return new Target(table.architectureOption("compute_" + nearest), true);
  }

  private record Target(String option, boolean ptx) {}

  /** Compiles as C++17, and looks up {@code names}, such as {@code scale<float>}. */
  public Code compile(
      String name, String source, String architecture, List<String> options, List<String> names) {
    Target target = target(architecture);
    List<String> all = new ArrayList<>(List.of(target.option));
    if (options.stream().noneMatch(option -> option.contains("-std"))) {
      all.add("-std=c++17");
    }
    all.addAll(options);
    return ExitGuard.during(
        () ->
            LargeStack.call(
                "compiler", stackFor(source), () -> compileHere(name, source, all, names, target)));
  }

  /** The compilers recurse at each bracket and operator, and cannot grow a Java thread's stack. */
  private static long stackFor(String source) {
    long levels = source.chars().filter(c -> "([{<>?=+-*/%&|^!~".indexOf(c) >= 0).count();
    return LEAST_STACK_BYTES + levels * STACK_BYTES_PER_LEVEL;
  }

  private Code compileHere(
      String name, String source, List<String> all, List<String> names, Target target) {
    Events.Compiling event = Events.beginCompilation();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ADDRESS);
      check(
          table.createProgram(handle, arena.allocateFrom(source), arena.allocateFrom(name)),
          "CreateProgram");
      try {
        return build(arena, handle.get(ADDRESS, 0), name, all, names, target.ptx);
      } finally {
        table.destroyProgram(handle);
        event.finish(table.name(), name);
      }
    }
  }

  private Code build(
      Arena arena,
      MemorySegment program,
      String name,
      List<String> options,
      List<String> names,
      boolean ptx) {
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
    check(table.getCodeSize(program, out, ptx), "GetCodeSize");
    MemorySegment code = arena.allocate(out.get(JAVA_LONG, 0));
    check(table.getCode(program, code, ptx), "GetCode");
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
