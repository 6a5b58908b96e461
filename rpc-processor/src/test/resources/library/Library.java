package library;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Rpc;

/** Parents that a contract finds in a class file. */
public interface Library {
  interface Unnamed {
    @Rpc("GET /books/{isbn}")
    String find(String isbn);
  }

  interface Named {
    @Rpc("PUT /books/{isbn}")
    void put(@JsonProperty("isbn") String isbn, @Body String title);
  }

  interface NeedsGone {
    Gone get();
  }
}
