package dev.culebra.cli;

import dev.culebra.CulebraException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Parses the arguments, and turns every failure into one message and an exit status. */
@Command(
    name = "culebra",
    description = "Solves sparse linear systems on a GPU, or on the CPU where there is none.",
    subcommands = {DevicesCommand.class, InfoCommand.class, SolveCommand.class},
    footer =
        "%nExit status: 0 solved; 1 not converged, breakdown or zero pivot; 2 bad input or no such device.")
public final class Main {
  static final int NOT_SOLVED = 1;
  static final int BAD_INPUT = 2;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  /** Runs one command and exits. */
  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler(
            (e, _) -> {
              CommandLine command = e.getCommandLine();
              String help = command.getCommandSpec().qualifiedName() + " --help";
              return fail(command.getErr(), e.getMessage() + " (see " + help + ")");
            })
        .setExecutionExceptionHandler((e, command, _) -> fail(command.getErr(), describe(e)))
        .setExecutionStrategy(
            parsed -> {
              try {
                return new CommandLine.RunLast().execute(parsed);
              } catch (OutOfMemoryError _) {
                return fail(
                    parsed.commandSpec().commandLine().getErr(),
                    "the problem does not fit in memory: raise the Java heap with -Xmx... (for ./culebra, JAVA_OPTS=-Xmx...)");
              }
            });
  }

  private static String describe(Exception failure) {
    boolean writtenForUsers =
        failure instanceof BadInput
            || failure instanceof CulebraException
            || failure instanceof IllegalArgumentException;
    return writtenForUsers ? String.valueOf(failure.getMessage()) : failure.toString();
  }

  private static int fail(PrintWriter err, String message) {
    err.println("culebra: " + message);
    return BAD_INPUT;
  }
}
