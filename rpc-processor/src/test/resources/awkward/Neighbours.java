package awkward;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;

/** Contracts that share a name, beside types named like the JDK's and the runtime's. */
public final class Neighbours {
  interface A {
    @RpcService(queue = "a")
    interface Api {
      Binding bind(Contract contract, Void nothing, Delayed delayed, Fallback fallback);

      void none();
    }
  }

  interface B {
    @RpcService(queue = "b")
    interface Api {
      @Rpc("GET /{day}/{id}/{unit}?since&price&ids&letter")
      List<Long> scalars(LocalDate day, Id id, Thread.State unit, Instant since, BigDecimal price, Set<Id> ids, char letter);
    }
  }

  @RpcService(queue = "empty")
  interface Empty {}

  record Id(@com.fasterxml.jackson.annotation.JsonValue String value) {}

  private Neighbours() {}
}
