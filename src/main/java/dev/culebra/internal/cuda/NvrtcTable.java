package dev.culebra.internal.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.ffi.cuda.Nvrtc;
import dev.culebra.internal.gpu.CompilerTable;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** NVRTC's table. */
public final class NvrtcTable implements CompilerTable {
  @Override
  public NativeLibrary library() {
    return NativeLibrary.NVRTC;
  }

  @Override
  public String name() {
    return "nvrtc";
  }

  @Override
  public String architectureOption(String architecture) {
    return "--gpu-architecture=" + architecture;
  }

  @Override
  public String noContraction() {
    return "-fmad=false";
  }

  @Override
  public List<Integer> capabilities() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      Nvrtc.nvrtcGetNumSupportedArchs(count);
      MemorySegment all = arena.allocate(JAVA_INT, count.get(JAVA_INT, 0));
      Nvrtc.nvrtcGetSupportedArchs(all);
      return Arrays.stream(all.toArray(JAVA_INT)).boxed().toList();
    }
  }

  @Override
  public MemorySegment errorString(int status) {
    return Nvrtc.nvrtcGetErrorString(status);
  }

  @Override
  public int createProgram(MemorySegment program, MemorySegment source, MemorySegment name) {
    return Nvrtc.nvrtcCreateProgram(
        program, source, name, 0, MemorySegment.NULL, MemorySegment.NULL);
  }

  @Override
  public int addNameExpression(MemorySegment program, MemorySegment expression) {
    return Nvrtc.nvrtcAddNameExpression(program, expression);
  }

  @Override
  public int compileProgram(MemorySegment program, int count, MemorySegment options) {
    return Nvrtc.nvrtcCompileProgram(program, count, options);
  }

  @Override
  public int getProgramLogSize(MemorySegment program, MemorySegment size) {
    return Nvrtc.nvrtcGetProgramLogSize(program, size);
  }

  @Override
  public int getProgramLog(MemorySegment program, MemorySegment log) {
    return Nvrtc.nvrtcGetProgramLog(program, log);
  }

  @Override
  public int getCodeSize(MemorySegment program, MemorySegment size, boolean ptx) {
    return ptx ? Nvrtc.nvrtcGetPTXSize(program, size) : Nvrtc.nvrtcGetCUBINSize(program, size);
  }

  @Override
  public int getCode(MemorySegment program, MemorySegment code, boolean ptx) {
    return ptx ? Nvrtc.nvrtcGetPTX(program, code) : Nvrtc.nvrtcGetCUBIN(program, code);
  }

  @Override
  public int getLoweredName(MemorySegment program, MemorySegment expression, MemorySegment name) {
    return Nvrtc.nvrtcGetLoweredName(program, expression, name);
  }

  @Override
  public int destroyProgram(MemorySegment program) {
    return Nvrtc.nvrtcDestroyProgram(program);
  }
}
