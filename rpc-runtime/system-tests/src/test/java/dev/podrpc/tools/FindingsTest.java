package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Puts each change in changes.txt through the check. */
class FindingsTest {
  record Change(int index, String name, String source, String finding) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static List<BreakingChange> found;

  static List<Change> changes() throws Exception {
    List<Change> changes = new ArrayList<>();
    for (String line :
        Files.readAllLines(Path.of(FindingsTest.class.getResource("changes.txt").toURI()))) {
      if (!line.startsWith("#")) {
        String[] cells = line.split(" *\\| *", -1);
        changes.add(new Change(changes.size(), cells[0], cells[1], cells[2]));
      }
    }
    return changes;
  }

  static Stream<Change> breaking() throws Exception {
    return changes().stream().filter(each -> !each.finding().isEmpty());
  }

  static Stream<Change> safe() throws Exception {
    return changes().stream().filter(each -> each.finding().isEmpty());
  }

  @BeforeAll
  static void check(@TempDir Path folder) throws Exception {
    found =
        Compatibility.compare(
            document(folder.resolve("old"), "$1"), document(folder.resolve("new"), "$2"));
  }

  @ParameterizedTest
  @MethodSource("breaking")
  void aBreakingChangeIsReported(Change change) {
    assertThat(Version.findings(found, change.index()))
        .as(change.name())
        .anyMatch(each -> each.contains(change.finding()));
  }

  @ParameterizedTest
  @MethodSource("safe")
  void aSafeChangePasses(Change change) {
    assertThat(Version.findings(found, change.index())).as(change.name()).isEmpty();
  }

  private static Document document(Path folder, String side) throws Exception {
    return Version.compile(
            folder,
            changes().stream()
                .map(each -> " " + each.source().replaceAll("\\[([^~]*)~([^]]*)]", side))
                .toList())
        .document();
  }
}
