package dev.culebra.internal.hip;

import dev.culebra.ffi.hip.Hiprtc;
import dev.culebra.internal.gpu.CompilerTable;
import dev.culebra.internal.load.LoaderLock;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** hipRTC's table. */
public final class HiprtcTable implements CompilerTable {
  @Override
  public NativeLibrary library() {
    return NativeLibrary.HIPRTC;
  }

  @Override
  public String name() {
    return "hiprtc";
  }

  @Override
  public String architectureOption(String architecture) {
    return "--offload-arch=" + architecture;
  }

  @Override
  public String noContraction() {
    return "-ffp-contract=off";
  }

  @Override
  public List<Integer> capabilities() {
    return List.of();
  }

  @Override
  public MemorySegment errorString(int status) {
    return Hiprtc.hiprtcGetErrorString(status);
  }

  @Override
  public int createProgram(MemorySegment program, MemorySegment source, MemorySegment name) {
    return Hiprtc.hiprtcCreateProgram(
        program, source, name, 0, MemorySegment.NULL, MemorySegment.NULL);
  }

  @Override
  public int addNameExpression(MemorySegment program, MemorySegment expression) {
    return Hiprtc.hiprtcAddNameExpression(program, expression);
  }

  @Override
  public int compileProgram(MemorySegment program, int count, MemorySegment options) {
    return LoaderLock.holding(() -> Hiprtc.hiprtcCompileProgram(program, count, options));
  }

  @Override
  public int getProgramLogSize(MemorySegment program, MemorySegment size) {
    return Hiprtc.hiprtcGetProgramLogSize(program, size);
  }

  @Override
  public int getProgramLog(MemorySegment program, MemorySegment log) {
    return Hiprtc.hiprtcGetProgramLog(program, log);
  }

  @Override
  public int getCodeSize(MemorySegment program, MemorySegment size, boolean ptx) {
    return Hiprtc.hiprtcGetCodeSize(program, size);
  }

  @Override
  public int getCode(MemorySegment program, MemorySegment code, boolean ptx) {
    return Hiprtc.hiprtcGetCode(program, code);
  }

  @Override
  public int getLoweredName(MemorySegment program, MemorySegment expression, MemorySegment name) {
    return Hiprtc.hiprtcGetLoweredName(program, expression, name);
  }

  @Override
  public int destroyProgram(MemorySegment program) {
    return Hiprtc.hiprtcDestroyProgram(program);
  }
}
