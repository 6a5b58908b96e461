package dev.podrpc.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocsTest {
  private static final Pattern SNIPPET =
      Pattern.compile(
          "(<!-- snippet: ([^#\\s]+)(?:#(\\S+))? -->\\n```\\w*\\n)(.*?)(^```$)",
          Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern MARK = Pattern.compile("\\s*(//|#) (snippet|end):\\S+");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```$");

  /** A relative link. The anchor is empty if the link is to a whole file. */
  private record Link(Path file, String anchor) {}

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(Rig.root().resolve("docs"))) {
      return Stream.concat(
              Stream.of(Rig.root().resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void snippetsAreTheCodeThatCompiles(Path page) throws IOException {
    String text = Files.readString(page);
    String fresh =
        SNIPPET
            .matcher(text)
            .replaceAll(
                block ->
                    Matcher.quoteReplacement(
                        block.group(1) + source(block.group(2), block.group(3)) + block.group(5)));
    if (System.getProperty("podrpc.docs.update") != null) {
      Files.writeString(page, fresh);
    }

    assertThat(Files.readString(page)).as("run with -Dpodrpc.docs.update").isEqualTo(fresh);
    assertThat(SNIPPET.matcher(text).replaceAll(""))
        .as("Java that has no source")
        .doesNotContain("```java");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) throws IOException {
    for (Link link : linksOf(page)) {
      assertThat(link.file()).as("a link in %s", page).exists();
      if (!link.anchor().isEmpty()) {
        assertThat(anchorsOf(link.file()))
            .as("a link from %s to %s", page, link.file())
            .contains(link.anchor());
      }
    }
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Path index = Rig.root().resolve("docs/README.md");

    assertThat(linksOf(index))
        .map(Link::file)
        .containsAll(
            pages().stream().filter(page -> !page.equals(index)).map(Path::normalize).toList());
  }

  @Test
  void everyOptionIsListed() throws IOException {
    String page = Files.readString(Rig.root().resolve("docs/reference/options.md"));

    assertThat(RpcRuntime.Builder.class.getMethods())
        .filteredOn(method -> method.getReturnType() == RpcRuntime.Builder.class)
        .isNotEmpty()
        .allSatisfy(method -> assertThat(page).contains("`" + method.getName() + "`"));
  }

  private static List<Link> linksOf(Path page) throws IOException {
    return LINK.matcher(proseOf(page))
        .results()
        .map(
            link ->
                new Link(
                    (link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)))
                        .normalize(),
                    link.group(2) == null ? "" : link.group(2)))
        .toList();
  }

  /** The anchors that GitHub makes from a page's headings. */
  private static List<String> anchorsOf(Path page) throws IOException {
    return HEADING
        .matcher(proseOf(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String proseOf(Path page) throws IOException {
    return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
  }

  /** The whole file where {@code region} is null. */
  private static String source(String file, String region) {
    List<String> lines;
    try {
      lines = Files.readAllLines(Rig.root().resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (region != null) {
      assertThat(lines)
          .as(file)
          .anyMatch(line -> line.endsWith(" snippet:" + region))
          .anyMatch(line -> line.endsWith(" end:" + region));
      lines =
          lines.stream()
              .dropWhile(line -> !line.endsWith(" snippet:" + region))
              .takeWhile(line -> !line.endsWith(" end:" + region))
              .toList();
    }
    String code =
        lines.stream()
            .filter(line -> !MARK.matcher(line).matches())
            .collect(Collectors.joining("\n"));
    return code.stripTrailing().stripIndent().replaceFirst("^\n+", "") + "\n";
  }
}
