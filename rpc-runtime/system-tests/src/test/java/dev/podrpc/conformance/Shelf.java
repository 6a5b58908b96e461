package dev.podrpc.conformance;

import dev.podrpc.RpcStatusException;
import dev.podrpc.conformance.Library.Book;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;

/** A service of books, in memory. */
final class Shelf implements Library.Books {
  private final Map<String, Book> books = new ConcurrentSkipListMap<>();

  @Override
  public Optional<Book> find(String isbn) {
    return Optional.ofNullable(books.get(isbn));
  }

  @Override
  public List<Book> search(String author, List<String> tags, int pageSize) {
    if (pageSize < 1) {
      throw new RpcStatusException(400, "NO_PAGE", "a page holds at least one book");
    }
    return books.values().stream()
        .filter(book -> tags == null || book.tags().containsAll(tags))
        .limit(pageSize)
        .toList();
  }

  @Override
  public int count() {
    return books.size();
  }

  @Override
  public CompletableFuture<Book> put(String isbn, Book book) {
    return CompletableFuture.supplyAsync(() -> books.merge(isbn, book, (old, given) -> given));
  }
}
