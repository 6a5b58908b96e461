package dev.podrpc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What each shape of method puts on the wire, as a peer that is not podrpc sees it. */
class RequestFormTest {
  private static final UUID ID = new UUID(1, 2);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void fieldsAreRenamedAndOmittedAsAnnotated() {
    Script queue = new Script(rig.peer(), "library.loans");
    Library.Loans loans = new Library_LoansClient(rig.runtime("caller"));
    LocalDate due = LocalDate.of(2030, 1, 2);

    assertSends(
        queue,
        () -> loans.lend("1", 7, due, ""),
        "POST /v1/books/1/loans",
        "{'reader_id':7,'due':'2030-01-02'}");
    assertSends(
        queue,
        () -> loans.lend("1", 0, due, "torn"),
        "POST /v1/books/1/loans",
        "{'reader_id':0,'due':'2030-01-02','note':'torn'}");
  }

  @Test
  void getAndDeleteMayHaveABody() {
    Script queue = new Script(rig.peer(), "library.loans");
    Library.Loans loans = new Library_LoansClient(rig.runtime("caller"));

    assertSends(
        queue,
        () -> loans.byBranch(Map.of("lateOnly", true)),
        "GET /v1/loans",
        "{'lateOnly':true}");
    assertSends(
        queue, () -> loans.cancel(ID, "lost"), "DELETE /v1/loans/" + ID, "{'reason':'lost'}");
  }

  @Test
  void aQueryFollowsTheRoutesOrderAndLeavesOutNulls() {
    Script queue = new Script(rig.peer(), "library.books");
    Library.Books books = new Library_BooksClient(rig.runtime("caller"));

    assertSends(
        queue,
        () -> books.search("Le Guin & co", List.of("a", "b+"), 5),
        "GET /v1/books?page_size=5&author=Le+Guin+%26+co&tags=a,b%2B",
        "");
    assertSends(queue, () -> books.search("", null, 0), "GET /v1/books?page_size=0&author=", "");
  }

  @Test
  void anInheritedMethodsDefaultRouteHasTheContractsName() {
    Script queue = new Script(rig.peer(), "library.readers");
    Library.Readers readers = new Library_ReadersClient(rig.runtime("caller"));

    assertSends(
        queue,
        () -> readers.save(List.of(new Library.Reader(1, "Ada"))),
        "POST /Readers/save",
        "[{'id':1,'full_name':'Ada'}]");
  }

  @Test
  void theHostIdFillsTheTemplateAndIsNotSent() {
    var request =
        new Script(rig.peer(), "kiosk." + ID + ".request")
            .answerNext(Json.of("{'status_code':200,'data':'shown'}"));

    assertThat(new Library_KioskClient(rig.runtime("caller")).show(ID, "hello")).isEqualTo("shown");

    assertThat(Peer.json(request.join()).get("data")).isEqualTo(Json.of("{'text':'hello'}"));
  }

  private static void assertSends(Script queue, Runnable call, String route, String data) {
    var next = queue.answerNext(Json.of("{'status_code':200}"));
    call.run();
    JsonNode request = Peer.json(next.join());
    assertThat(request.get("method").asString() + " " + request.get("uri").asString())
        .isEqualTo(route);
    assertThat(request.path("data").toString()).isEqualTo(Json.of(data).toString());
  }
}
