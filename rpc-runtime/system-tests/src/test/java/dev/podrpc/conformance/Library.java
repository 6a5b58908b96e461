package dev.podrpc.conformance;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Contracts of every shape. The manual's page on contracts quotes them. */
final class Library {
  record Book(String isbn, String title, int pageCount, List<String> tags) {}

  record Reader(long id, String fullName) {}

  // snippet:routes
  @RpcService(queue = "library.books")
  interface Books {
    @Rpc("GET /v1/books/{isbn}")
    Optional<Book> find(String isbn);

    @Rpc("GET /v1/books?page_size&author&tags")
    List<Book> search(@Nullable String author, @Nullable List<String> tags, int pageSize);

    @Rpc(value = "GET /v1/books/count", unwrap = "count")
    int count();

    @Rpc(value = "PUT /v1/books/{isbn}", idempotent = true, timeoutMillis = 10_000)
    CompletableFuture<Book> put(String isbn, @Body Book book);

    default boolean has(String isbn) {
      return find(isbn).isPresent();
    }
  }

  // end:routes

  @RpcService(queue = "library.loans")
  interface Loans {
    // snippet:fields
    @Rpc("POST /v1/books/{isbn}/loans")
    void lend(
        String isbn,
        long readerID,
        @JsonProperty("due") LocalDate returnBy,
        @JsonInclude(NON_DEFAULT) String note);

    // end:fields

    @Rpc("GET /v1/loans")
    Map<String, List<Reader>> byBranch(@Body Map<String, Object> filters);

    @Rpc("DELETE /v1/loans/{id}")
    void cancel(UUID id, String reason);

    @Rpc("POST /v1/loans/renew")
    String renew(String... isbns);

    @Rpc("POST /v1/fines/days")
    String fine(int days);

    @Rpc("POST /v1/fines/boxed")
    String fine(Integer days);

    CompletableFuture<Void> audit();
  }

  // snippet:parents
  interface Crud<T, K> {
    @Rpc("GET /v1/items/{id}")
    T get(K id);

    List<T> save(@Body List<T> items);
  }

  @RpcService(queue = "library.readers")
  interface Readers extends Crud<Reader, Long> {}

  // end:parents

  // snippet:pods
  @PerPod
  @RpcService(queue = "kiosk.request", podQueue = "kiosk.{host}.request")
  interface Kiosk {
    @Rpc("POST /v1/screen")
    String show(@HostId UUID kiosk, String text);
  }

  // end:pods

  private Library() {}
}
