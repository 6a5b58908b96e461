package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

class Parents {
  interface Crud<T> { @Rpc("GET /a") T get(); }
  interface Other { @Rpc("GET /b") String get(); }
  interface Twin { @Rpc("GET /a") String get(); }

  @SuppressWarnings("rawtypes") @RpcService(queue = "q") interface Raw extends Crud {}
  // ^ [podrpc:parent-raw] Raw extends the raw type Crud, so its JSON types are unknown. Give the type arguments.
  @RpcService(queue = "q") interface Differs extends Crud<String>, Other {}
  // ^ [podrpc:inheritance-ambiguous] Differs inherits both Crud.get() and Other.get(), which differ. Declare the method again in the contract.
  @RpcService(queue = "q") interface Agrees extends Crud<String>, Twin {}
  @RpcService(queue = "q") interface Settles extends Crud<String>, Other { @Rpc("GET /c") String get(); }
  @RpcService(queue = "q") interface Forgets extends Crud<String> { @Override String get(); }
  // ^ [podrpc:override-unannotated] Forgets.get() overrides Crud.get(), whose annotations are not inherited. Repeat them, or remove the override.

  @RpcService(queue = "q") interface Nameless extends library.Library.Unnamed {}
  // ^ [podrpc:parameter-names-missing] The parameter names of Unnamed.find() were not kept in its class file. Compile library.Library.Unnamed with -parameters, or name each parameter with @JsonProperty.
  @RpcService(queue = "q") interface Named extends library.Library.Named {}
  @RpcService(queue = "q") interface Incomplete extends library.Library.NeedsGone {}
  // ^ [podrpc:type-unresolved] NeedsGone.get() uses library.Gone, which was not found, and no processor generated it. Add it to the class path.
}
