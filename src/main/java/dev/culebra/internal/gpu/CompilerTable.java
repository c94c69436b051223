package dev.culebra.internal.gpu;

import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** NVRTC or hipRTC. An {@code int} result is its status. */
public interface CompilerTable {
  NativeLibrary library();

  /** {@return the prefix of its functions} */
  String name();

  String architectureOption(String architecture);

  /** {@return the option that keeps products and sums apart} */
  String noContraction();

  /** {@return the compute capabilities that it knows, or none if it does not say} */
  List<Integer> capabilities();

  MemorySegment errorString(int status);

  int createProgram(MemorySegment program, MemorySegment source, MemorySegment name);

  int addNameExpression(MemorySegment program, MemorySegment expression);

  int compileProgram(MemorySegment program, int count, MemorySegment options);

  int getProgramLogSize(MemorySegment program, MemorySegment size);

  int getProgramLog(MemorySegment program, MemorySegment log);

  int getCodeSize(MemorySegment program, MemorySegment size, boolean ptx);

  int getCode(MemorySegment program, MemorySegment code, boolean ptx);

  int getLoweredName(MemorySegment program, MemorySegment expression, MemorySegment name);

  int destroyProgram(MemorySegment program);
}
