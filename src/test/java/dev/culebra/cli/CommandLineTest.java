package dev.culebra.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.eclipsesource.json.JsonObject;
import dev.culebra.io.MatrixMarket;
import dev.culebra.io.Npy;
import dev.culebra.io.Npz;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.NumpyFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class CommandLineTest {
  private static final String TWO_BY_TWO = "array real general/2 2/4/2/1/3";
  private static final String NO_DIAGONAL = "coordinate real general/2 2 2/1 2 1/2 1 2";

  @TempDir Path folder;

  private Path file(String name, String lines) throws IOException {
    return Files.writeString(
        folder.resolve(name), "%%MatrixMarket matrix " + lines.replace('/', '\n'));
  }

  /** The sum of a Laplacian counts the neighbours that the boundary takes away. */
  @ParameterizedTest
  @CsvSource({
    "poisson2d:100, 10000, 49600, 400",
    "poisson3d:4, 64, 352, 96",
    "poisson3d:1, 1, 1, 6"
  })
  void generatesPoissonMatrices(String source, int rows, int nnz, double sum) {
    JsonObject info = Cli.run("info", source, "--json").json();
    assertThat(info.get("rows").asInt()).isEqualTo(rows);
    assertThat(info.get("nnz").asInt()).isEqualTo(nnz);
    assertThat(info.get("sum_re").asDouble()).isEqualTo(sum);
    assertThat(Cli.solve(source).solved().get("precond").asString()).isEqualTo("cholesky");
  }

  @Test
  void infoSurvivesValuesWhoseSquaresOverflow() throws IOException {
    Path huge = file("a.mtx", "array real general/2 1/3e200/-4e200");
    assertThat(Cli.run("info", huge, "--json").json().get("frobenius").asDouble())
        .isCloseTo(5e200, within(1e186));
  }

  @ParameterizedTest
  @CsvSource({
    "array real general/2 1/6/8, 1 2",
    "coordinate real general/1 2 1/1 2 10, -1 4",
    "array complex general/2 1/6 4/8 2, 1 1 2 0",
    "coordinate real general/2 1 0, 0 0"
  })
  void writesTheSolutionForARightHandSide(String rhs, String solution) throws IOException {
    Path out = folder.resolve("x.mtx");
    Cli.solve(file("a.mtx", TWO_BY_TWO), "--rhs", file("b.mtx", rhs), "--out", out).solved();
    assertThat(Files.readString(out)).startsWith("%%MatrixMarket matrix array ");
    double[] expected =
        Arrays.stream(solution.split(" ")).mapToDouble(Double::parseDouble).toArray();
    assertThat(MatrixMarket.read(out).values()).containsExactly(expected, within(1e-7));
  }

  @Test
  void takesAndWritesNumpysFiles() throws IOException {
    Path b = Files.write(folder.resolve("b.npy"), NumpyFiles.longs("(2,)", 6, 8));
    Path out = folder.resolve("x.npy");
    Path dense = NumpyFiles.fixture(folder, "version1.npy");
    Path sparse = folder.resolve("A.NPZ");
    Npz.writeSparse(MatrixMarket.read(file("a.mtx", TWO_BY_TWO)), sparse);
    for (Path a : List.of(dense, sparse)) {
      Cli.solve(a, "--rhs", b, "--out", out).solved();
      try (Npy x = Npy.open(out)) {
        assertThat(x.dtype()).isEqualTo("<f8");
        assertThat(x.shape()).containsExactly(2);
        assertThat(x.readDoubles()).containsExactly(new double[] {1, 2}, within(1e-7));
      }
      Files.delete(out);
    }
    JsonObject info =
        Cli.run("info", NumpyFiles.fixture(folder, "bsr_complex.npz"), "--json").json();
    assertThat(info.get("sum_im").asDouble()).isEqualTo(18);
  }

  @Test
  void refusesNumpysFilesThatHoldNoMatrix() throws IOException {
    Path odd = NumpyFiles.fixture(folder, "odd.npz");
    Cli.run("info", odd).refused("culebra: " + odd + ": it is no sparse matrix");
    Cli.run("info", folder.resolve("absent.npz")).refused("no such file");
    Path cube = Files.write(folder.resolve("b.npy"), NumpyFiles.longs("(1, 1, 1)", 6));
    Cli.solve("poisson2d:1", "--rhs", cube).refused("[1, 1, 1]", "no vector or matrix");
    Cli.solve("poisson2d:1", "--out", folder.resolve("x.npz")).refused("name it .npy");
  }

  @Test
  void solvesAnEmptySystem() throws IOException {
    assertThat(
            Cli.solve(file("a.mtx", "coordinate real general/0 0 0"))
                .solved()
                .get("iterations")
                .asInt())
        .isZero();
  }

  @Test
  void autoGetsPastAZeroPivotAndSaysHow() throws IOException {
    Path singular = file("a.mtx", "array real general/2 2/1/2/2/4");
    JsonObject first = Cli.solve(singular).solved().get("attempts").asArray().get(0).asObject();
    assertThat(first.get("stop").asString()).isEqualTo("zero_pivot");
    assertThat(Cli.run("solve", singular, "--device", DeviceTest.DEVICE_ID).out())
        .contains("tried", "zero pivot in row", "direct with shifted lu: converged");
    assertThat(
            Cli.solve(file("b.mtx", NO_DIAGONAL), "--method", "gmres", "--max-iter", 0)
                .json()
                .get("attempts")
                .toString())
        .contains("\"precond\":\"ilu0\",\"boosted\":true");
  }

  @Test
  void anExplicitIlu0FailsWithTheRowAndLeavesTheOutputAlone() throws IOException {
    Path out = Files.writeString(folder.resolve("x.mtx"), "earlier");
    Cli run = Cli.solve(file("a.mtx", NO_DIAGONAL), "--precond", "ilu0", "--out", out);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("row 0").hasLineCount(1);
    assertThat(out).hasContent("earlier");
  }

  @Test
  void anIterationLimitAndANanAreNotConvergence() throws IOException {
    Cli limited = Cli.solve("poisson2d:30", "--method", "cg", "--precond", "none", "--max-iter", 3);
    assertThat(limited.status()).isEqualTo(1);
    assertThat(limited.json().get("iterations").asInt()).isEqualTo(3);
    assertThat(limited.json().get("converged").asBoolean()).isFalse();

    Cli nan = Cli.solve(file("a.mtx", "coordinate real general/2 2 2/1 2 nan/2 1 1"));
    assertThat(nan.status()).isEqualTo(1);
    assertThat(nan.json().get("stop").asString()).isEqualTo("not_finite");
    assertThat(nan.json().get("residual").isNull()).isTrue();
    assertThat(nan.json().get("attempts").asArray()).hasSize(1);
  }

  @Test
  void pruningKeepsTheDiagonalAndSolvesTheOriginalSystem() throws IOException {
    Path out = folder.resolve("x.mtx");
    JsonObject pruned =
        Cli.solve("poisson2d:20", "--precond", "ic0", "--prune", 100, "--out", out).solved();
    JsonObject whole = Cli.solve("poisson2d:20", "--precond", "ic0").solved();
    assertThat(pruned.get("precond_nnz").asInt()).isEqualTo(400);
    assertThat(pruned.get("iterations").asInt()).isGreaterThan(whole.get("iterations").asInt());
    assertThat(MatrixMarket.read(out).values())
        .hasSize(400)
        .containsOnly(new double[] {1}, within(1e-6));
  }

  @Test
  void plotsEveryIterationAndKeepsAFileNameAsText() throws Exception {
    Path plot = folder.resolve("plot.svg");
    String name = OS.WINDOWS.isCurrentOs() ? "&lt;'.mtx" : "<b>&'\u0001.mtx";
    Path matrix = file(name, TWO_BY_TWO);
    int iterations =
        Cli.solve(matrix, "--method", "gmres", "--precond", "none", "--plot", plot)
            .solved()
            .get("iterations")
            .asInt();
    var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(plot.toFile());
    var curve = (Element) svg.getElementsByTagName("polyline").item(0);
    assertThat(curve.getAttribute("points").strip().split(" ")).hasSize(iterations + 1);
    assertThat(svg.getElementsByTagName("text").item(0).getTextContent())
        .contains(name.replace('\u0001', '?'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          solve                                | MATRIX
          solve absent.mtx                     | absent.mtx: no such file
          info .                               | directory
          info poisson3d:0                     | positive whole number
          info poisson3d:5000                  | limit
          solve poisson2d:3 --method lu        | --method
          solve poisson2d:3 --tol NaN          | --tol
          solve poisson2d:3 --max-iter -1      | --max-iter
          solve poisson2d:3 --restart 0        | --restart
          solve poisson2d:3 --prune -1         | --prune
          solve poisson2d:3 --device tpu       | tpu
          solve poisson2d:3 --out absent/x.mtx | no such folder
          frobnicate                           | frobnicate
          """)
  void refusesBadArguments(String arguments, String cause) {
    Cli.run((Object[]) arguments.split(" +")).refused(cause);
  }

  @Test
  void refusesWrongShapesAndOverwritingAnInput() throws IOException {
    Path matrix = file("a.mtx", TWO_BY_TWO);
    Path column = file("b.mtx", "array real general/3 1/1/2/3");
    Cli.solve(column).refused("square", "3 x 1");
    Cli.solve(matrix, "--rhs", column).refused("3 x 1", "2 x 1");
    Cli.solve(matrix, "--out", folder.resolve("./a.mtx")).refused("overwrite");
    assertThat(MatrixMarket.read(matrix).nnz()).isEqualTo(4);
  }

  @Test
  void listsTheDeviceUnderTest() {
    var devices = Cli.run("devices", "--json").json().get("devices").asArray().values();
    assertThat(devices)
        .extracting(device -> device.asObject().get("id").asString())
        .contains("host", DeviceTest.DEVICE_ID);
  }

  @Test
  void withNoDriverSaysWhatWasTriedAndExitsWith2() throws Exception {
    String noDriver = "-Dculebra.cuda.driver=" + folder.resolve("libcuda.so.1");
    assertThat(Command.run(Command.java(noDriver, Main.class.getName(), "devices")).succeeded())
        .contains("not available", "Tried", "libcuda.so.1", "OpenBLAS");
    Command solve =
        Command.run(
            Command.java(
                noDriver, Main.class.getName(), "solve", "poisson2d:3", "--device", "cuda:0"));
    assertThat(solve.status()).isEqualTo(2);
    assertThat(solve.out()).isEmpty();
    assertThat(solve.err()).contains("libcuda.so.1").doesNotContain("\tat ");
  }
}
