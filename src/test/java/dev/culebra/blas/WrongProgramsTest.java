package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** javac refuses each wrong statement, and takes its right twin. */
class WrongProgramsTest {
  private static final String PROGRAM =
      """
      import dev.culebra.*;
      import dev.culebra.blas.*;

      class Program {
        DeviceStream s;
        Blas blas;
        DeviceBuffer<F64> d; DeviceBuffer<F32> f; DeviceBuffer<C128> z; DeviceBuffer<I32> i;
        DeviceMatrix<F64> md; DeviceMatrix<F32> mf; DeviceMatrix<C128> mz;
        DeviceMatrix<F16> half; DeviceMatrix<BF16> bfloat;
        ComplexValue complex;
        Fill fill;

        void run() { STATEMENT; }
      }
      """;

  @TempDir Path classes;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      blas.gemmF16(1, half, bfloat, 0, mf)      | blas.gemmF16(1, half, half, 0, mf)
      blas.gemmBF16(1, half, half, 0, mf)       | blas.gemmBF16(1, bfloat, bfloat, 0, mf)
      s.copy(half, bfloat)                      | s.copy(half, half)
      blas.axpy(1, i, i)                        | blas.axpy(1, f, f)
      blas.nrm2(i)                              | blas.nrm2(z)
      blas.scal(2, Batch.split(i, 2))           | blas.scal(2, Batch.split(d, 2))
      blas.axpy(1, d, f)                        | blas.axpy(1, d, d)
      blas.gemv(1, md, f, 0, d)                 | blas.gemv(1, md, d, 0, d)
      blas.axpy(f.element(0), d, d)             | blas.axpy(d.element(0), d, d)
      blas.nrm2(z, f.element(0))                | blas.nrm2(z, d.element(0))
      blas.scal(f.element(0), z)                | blas.scal(d.element(0), z)
      blas.axpy(complex, d, d)                  | blas.axpy(complex, z, z)
      blas.gerc(1, d, d, md)                    | blas.gerc(1, z, z, mz)
      blas.hemv(1, Hermitian.of(md, fill), d, 0, d) | blas.hemv(1, Hermitian.of(mz, fill), z, 0, z)
      blas.her(complex, z, Hermitian.of(mz, fill))  | blas.her(d.element(0), z, Hermitian.of(mz, fill))
      blas.hemv(1, Symmetric.of(mz, fill), z, 0, z) | blas.symv(1, Symmetric.of(mz, fill), z, 0, z)
      blas.spmv(1, Symmetric.of(md, fill), d, 0, d) | blas.spmv(1, Symmetric.of(blas.pack(md, fill)), d, 0, d)
      blas.rot(z, z, complex, complex)          | blas.rot(z, z, Scalar.of(1), complex)
      blas.rot(d, d, f.element(0), f.element(0)) | blas.rot(d, d, d.element(0), d.element(0))
      double sum = blas.dot(z, z)               | ComplexValue sum = blas.dotu(z, z)
      """)
  void isRefused(String wrong, String right) {
    assertThat(errors(right)).isEmpty();
    assertThat(errors(wrong))
        .singleElement()
        .asString()
        .startsWith("compiler.err.cant.apply.symbol");
  }

  private List<String> errors(String statement) {
    JavaFileObject source =
        new SimpleJavaFileObject(URI.create("string:///Program.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return PROGRAM.replace("STATEMENT", statement);
          }
        };
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options =
        List.of(
            "-proc:none",
            "-Xdiags:verbose",
            "-d",
            classes.toString(),
            "-cp",
            System.getProperty("java.class.path"));
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(new StringWriter(), null, diagnostics, options, null, List.of(source))
            .call();
    return compiled
        ? List.of()
        : diagnostics.getDiagnostics().stream()
            .map(error -> error.getCode() + ": " + error)
            .toList();
  }
}
