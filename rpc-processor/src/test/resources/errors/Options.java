package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Options {
  @Rpc(timeoutMillis = 0) void instant();
  // ^ [podrpc:timeout-invalid] Options.instant() has timeoutMillis = 0. Use a value from 1 to 2147483647.
  @Rpc(timeoutMillis = 2147483648L) void endless();
  // ^ [podrpc:timeout-invalid] Options.endless() has timeoutMillis = 2147483648. Use a value from 1 to 2147483647.
  @Rpc(mayStartSilent = true) String silent();
  // ^ [podrpc:stream-missing] Options.silent() has mayStartSilent, but returns no stream. Return a Stream or a Flow.Publisher, or remove that.
  @Rpc(unwrap = "id") void nothingToUnwrap();
  // ^ [podrpc:result-missing] Options.nothingToUnwrap() has unwrap, but returns nothing. Give it a result, or remove that.
  @BreakerKey void both(@BreakerKey String model);
  // ^ [podrpc:breaker-key-duplicate] 'model' of Options.both() is a second @BreakerKey. Keep one: on the method or on a parameter.
  void twoKeys(@BreakerKey String model,
      @BreakerKey String version);
      // ^ [podrpc:breaker-key-duplicate] 'version' of Options.twoKeys() is a second @BreakerKey. Keep one: on the method or on a parameter.
  void listKey(@BreakerKey List<String> models);
  // ^ [podrpc:breaker-key-type] 'models' of Options.listKey() cannot name a breaker, as its type is java.util.List. Use a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue.
  @ServeStale(maxAgeSeconds = 5) String post();
  // ^ [podrpc:stale-not-idempotent] Options.post() has @ServeStale, but is not idempotent. Make it a GET, set idempotent = true in @Rpc, or remove @ServeStale.
  @ServeStale(maxAgeSeconds = 0) @Rpc("GET /a") String ageless();
  // ^ [podrpc:stale-age-invalid] Options.ageless() has maxAgeSeconds = 0. Use a value from 1 to 2147483647.
  @ServeStale(maxAgeSeconds = 5) @Rpc("GET /b") void nothingToKeep();
  // ^ [podrpc:result-missing] Options.nothingToKeep() has @ServeStale, but returns nothing. Give it a result, or remove that.
}
