/**
 * GPU math libraries for Java, with a CPU back end. Start at {@link dev.culebra.Device}.
 *
 * <p>A method that may block says so; views, settings and plain values never do. {@link
 * dev.culebra.DeviceStream} lists what any call on a stream may throw.
 *
 * <p>Run with {@code --enable-native-access=dev.culebra}. The {@code ffi} packages follow the
 * vendors' headers, and check nothing.
 */
module dev.culebra {
  requires static info.picocli;
  requires static org.jspecify;
  requires jdk.jfr;
  requires jdk.management;

  exports dev.culebra;
  exports dev.culebra.blas;
  exports dev.culebra.ffi.cblas;
  exports dev.culebra.ffi.cuda;
  exports dev.culebra.ffi.dlpack;
  exports dev.culebra.ffi.hip;
  exports dev.culebra.fft;
  exports dev.culebra.io;
  exports dev.culebra.kernel;
  exports dev.culebra.linalg;
  exports dev.culebra.primitives;
  exports dev.culebra.solve;
  exports dev.culebra.sparse;

  opens dev.culebra.cli to
      info.picocli;
}
