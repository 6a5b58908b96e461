package errors;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.*;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.podrpc.annotation.*;
import java.util.*;

@RpcService(queue = "q")
interface Foreign {
  record Card(@JsonSerialize(using = ToStringSerializer.class) String number) {}
  record Wallet(List<Card> cards) {}
  @JsonNaming(PropertyNamingStrategies.KebabCaseStrategy.class) record Kebab(String firstName) {}
  record Both(@JsonSerialize @tools.jackson.databind.annotation.JsonSerialize String number) {}

  void pay(Wallet wallet);
  // ^ [podrpc:jackson-2] Foreign.pay() uses errors.Foreign.Card.number, which has Jackson 2's @JsonSerialize. The runtime uses Jackson 3, and would ignore it. Add @tools.jackson.databind.annotation.JsonSerialize.
  Optional<Kebab> name();
  // ^ [podrpc:jackson-2] Foreign.name() uses errors.Foreign.Kebab, which has Jackson 2's @JsonNaming. The runtime uses Jackson 3, and would ignore it. Add @tools.jackson.databind.annotation.JsonNaming.
  Both both();
  Object load(String id, kotlin.coroutines.Continuation<? super String> completion);
  // ^ [podrpc:kotlin-module-missing] Foreign.load() is a suspend function, or has a Kotlin Flow. Add the dependency dev.podrpc:rpc-kotlin.
}
