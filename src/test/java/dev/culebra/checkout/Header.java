package dev.culebra.checkout;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.Command;
import java.io.IOException;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.UnionLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has gcc judge claims about one toolkit's version of a header. */
record Header(Path file, List<Path> includeFolders, Path scratch) {
  private static final Pattern ERROR = Pattern.compile("(?m)^(.*?):(\\d+):\\d+: .*error: (.*)");

  /**
   * The names of the claims that did not hold.
   *
   * @param absent those about something that the header lacks
   */
  record Verdict(Set<String> different, Set<String> absent) {}

  /** C compares whole types, so a changed enum or structure shows even where the sizes agree. */
  Verdict judgeFunctions(Map<String, String> prototypes) throws IOException, InterruptedException {
    Map<String, String> claims = new TreeMap<>();
    StringBuilder plainNames = new StringBuilder();
    prototypes.forEach(
        (name, prototype) -> {
          String pointer = prototype.replace("extern ", "").replace(name + "(", "(*)(");
          claims.put(
              name, "__builtin_types_compatible_p(typeof(&%s), %s)".formatted(name, pointer));
          // A macro may point a name at another symbol. Only for hipBLAS does our loader do so too.
          if (!name.startsWith("hipblas")) {
            plainNames.append("#undef ").append(name).append('\n');
          }
        });
    return judge(plainNames.toString(), claims);
  }

  Verdict judgeConstants(Map<String, Long> values) throws IOException, InterruptedException {
    Map<String, String> claims = new TreeMap<>();
    values.forEach(
        (name, value) -> claims.put(name, "(int) (%s) == %d".formatted(name, value.intValue())));
    return judge("", claims);
  }

  /** A claim about a size has its type's name, and one about a member is {@code type.member}. */
  Verdict judgeLayouts(Map<String, GroupLayout> layouts) throws IOException, InterruptedException {
    Map<String, String> claims = new TreeMap<>();
    layouts.forEach(
        (name, layout) -> {
          // jextract names a layout after its tag, if it has one.
          String keyword = layout instanceof UnionLayout ? "union " : "struct ";
          String type = layout.name().orElseThrow().equals(name) ? keyword + name : name;
          claims.put(name, "sizeof(%s) == %d".formatted(type, layout.byteSize()));
          offsets(layout, "", 0)
              .forEach(
                  (member, offset) ->
                      claims.put(
                          name + "." + member,
                          "__builtin_offsetof(%s, %s) == %d".formatted(type, member, offset)));
        });
    return judge("", claims);
  }

  private static Map<String, Long> offsets(GroupLayout layout, String path, long start) {
    Map<String, Long> offsets = new TreeMap<>();
    for (MemoryLayout member : layout.memberLayouts()) {
      String name = member.name().orElse("padding");
      if (!name.matches("(?i).*(reserved|pad|unused).*")) {
        long offset = start + layout.byteOffset(groupElement(name));
        boolean anonymous = name.startsWith("$");
        if (!anonymous) {
          offsets.put(path + name, offset);
        }
        if (member instanceof GroupLayout group) {
          offsets.putAll(offsets(group, anonymous ? path : path + name + ".", offset));
        }
      }
    }
    return offsets;
  }

  /** Each claim has a line and a function of its own, so that no error hides another. */
  private Verdict judge(String preamble, Map<String, String> claims)
      throws IOException, InterruptedException {
    List<String> names = List.copyOf(claims.keySet());
    var source = new StringBuilder("#include \"" + file.toAbsolutePath() + "\"\n");
    source.append(preamble).append("#line 1 \"claims\"\n");
    for (int i = 0; i < names.size(); i++) {
      source.append(
          "void claim%d(void) { _Static_assert(%s, \"\"); }\n"
              .formatted(i, claims.get(names.get(i))));
    }
    Path program = Files.writeString(scratch.resolve("claims.c"), source);
    // HIPBLAS_V2 selects the symbols that our loader picks on ROCm 6. Versions differ in
    // where they say const, which changes no call.
    var command =
        new ArrayList<>(List.of("gcc", "-fsyntax-only", "-w", "-DHIPBLAS_V2", "-Dconst="));
    command.addAll(List.of("-ftrack-macro-expansion=0", "-fno-diagnostics-show-caret"));
    includeFolders.forEach(include -> command.add("-I" + include));
    command.add(program.toString());
    ProcessBuilder gcc = new ProcessBuilder(command);
    gcc.environment().put("LC_ALL", "C");
    Command run = Command.run(gcc);

    Verdict verdict = new Verdict(new TreeSet<>(), new TreeSet<>());
    Matcher error = ERROR.matcher(run.err());
    while (error.find()) {
      assertThat(error.group(1)).as(error.group()).isEqualTo("claims");
      String name = names.get(Integer.parseInt(error.group(2)) - 1);
      (error.group(3).startsWith("static assertion failed") ? verdict.different : verdict.absent)
          .add(name);
    }
    if (verdict.different.isEmpty() && verdict.absent.isEmpty()) {
      run.succeeded();
    }
    return verdict;
  }
}
