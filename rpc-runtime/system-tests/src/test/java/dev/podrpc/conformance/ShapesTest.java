package dev.podrpc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.conformance.Library.Book;
import dev.podrpc.conformance.Library.Reader;
import dev.podrpc.rig.Rig;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each shape of contract, from a generated client to a generated server. */
class ShapesTest {
  private static final UUID KIOSK = new UUID(1, 2);
  private static final Book ATLAS = new Book("1", "Atlas", 90, List.of("maps", "a,b"));

  @RegisterExtension final Rig rig = new Rig();

  private RpcRuntime runtime;

  @BeforeEach
  void connect() {
    runtime = rig.runtime("library", builder -> builder.hostId(KIOSK.toString()));
  }

  @Test
  void optionalFutureUnwrappedAndDefaultMethodsGiveTheirResults() {
    Library.Books books = books();
    assertThat(books.find("1")).isEmpty();
    assertThat(books.has("1")).isFalse();

    assertThat(books.put("1", ATLAS).join()).isEqualTo(ATLAS);

    assertThat(books.find("1")).contains(ATLAS);
    assertThat(books.has("1")).isTrue();
    assertThat(books.count()).isEqualTo(1);
  }

  @Test
  void aListInAQueryKeepsItsElementsAndNullStaysNull() {
    Library.Books books = books();
    books.put("1", ATLAS).join();

    assertThat(books.search(null, List.of("a,b", "maps"), 5)).containsExactly(ATLAS);
    assertThat(books.search(null, List.of("a", "b"), 5)).isEmpty();
    assertThat(books.search(null, null, 5)).containsExactly(ATLAS);
  }

  @Test
  void oddPathValuesArriveUnchanged() {
    Shelf shelf = new Shelf();
    rig.serve(runtime, Library_BooksServer.bind(shelf));
    Library.Books books = new Library_BooksClient(runtime);

    for (String isbn :
        List.of("a/b", "a%2Fb", "a+b", "a b", "?", "#", "..", "größe", "{isbn}", "📚")) {
      Book book = new Book(isbn, "", 0, List.of());
      books.put(isbn, book).join();
      assertThat(shelf.find(isbn)).contains(book);
      assertThat(books.find(isbn)).contains(book);
    }
  }

  @Test
  void aPathValueThatIsEmptyOrAnotherRouteIsRefused() {
    Library.Books books = books();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> books.find(""))
        .withMessageContaining("{isbn}");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> books.find("count"))
        .withMessageContaining("GET /v1/books/count");
  }

  @Test
  void aGenericParentHasRealObjectsOnBothSides() {
    rig.serve(
        runtime,
        Library_ReadersServer.bind(
            new Library.Readers() {
              @Override
              public Reader get(Long id) {
                return new Reader(id, "Ada");
              }

              @Override
              public List<Reader> save(List<Reader> items) {
                return items.stream()
                    .map(each -> new Reader(each.id() + 1, each.fullName()))
                    .toList();
              }
            }));
    Library.Crud<Reader, Long> readers = new Library_ReadersClient(runtime);

    assertThat(readers.get(1L << 40)).isEqualTo(new Reader(1L << 40, "Ada"));
    assertThat(readers.save(List.of(new Reader(1, "Bo")))).containsExactly(new Reader(2, "Bo"));
  }

  @Test
  void aPodIsGivenItsOwnIdAndAnswersAPingByUuid() {
    rig.serve(runtime, Library_KioskServer.bind((kiosk, text) -> kiosk + " " + text));
    Library_KioskClient kiosks = new Library_KioskClient(runtime);

    kiosks.withTimeout(Duration.ofSeconds(10)).ping(KIOSK);
    assertThat(kiosks.show(KIOSK, "hello")).isEqualTo(KIOSK + " hello");
  }

  @Test
  void overloadsVarargsAndNestedGenericsReachTheirMethods() {
    rig.serve(runtime, Library_LoansServer.bind(new Desk()));
    Library.Loans loans = new Library_LoansClient(runtime);

    assertThat(loans.fine(3)).isEqualTo("int 3");
    assertThat(loans.fine(Integer.valueOf(3))).isEqualTo("Integer 3");
    assertThat(loans.renew("1", "2")).isEqualTo("1+2");
    assertThat(loans.renew()).isEmpty();
    assertThat(loans.byBranch(Map.of("branch", "north")))
        .isEqualTo(Map.of("north", List.of(new Reader(1, "Ada"))));
    assertThat(loans.audit().join()).isNull();
  }

  @Test
  void aFallbackIsGivenTheFailureAndTheArguments() {
    UUID gone = new UUID(3, 4);
    Library.Kiosk kiosks =
        new Library_KioskClient(runtime)
            .withFallback(
                new Library_KioskClient.Fallback() {
                  @Override
                  public String show(RpcException failure, UUID kiosk, String text) {
                    return failure.getClass().getSimpleName() + " " + kiosk + " " + text;
                  }
                });

    assertThat(kiosks.show(gone, "hello"))
        .isEqualTo("TargetUnavailableException " + gone + " hello");
  }

  private Library.Books books() {
    rig.serve(runtime, Library_BooksServer.bind(new Shelf()));
    return new Library_BooksClient(runtime);
  }

  private static final class Desk implements Library.Loans {
    @Override
    public void lend(String isbn, long readerID, LocalDate returnBy, String note) {}

    @Override
    public Map<String, List<Reader>> byBranch(Map<String, Object> filters) {
      return Map.of((String) filters.get("branch"), List.of(new Reader(1, "Ada")));
    }

    @Override
    public void cancel(UUID id, String reason) {}

    @Override
    public String renew(String... isbns) {
      return String.join("+", isbns);
    }

    @Override
    public String fine(int days) {
      return "int " + days;
    }

    @Override
    public String fine(Integer days) {
      return "Integer " + days;
    }

    @Override
    public CompletableFuture<Void> audit() {
      return CompletableFuture.runAsync(() -> {});
    }
  }
}
