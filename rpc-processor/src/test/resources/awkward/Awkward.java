package awkward;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Everything here is legal, and is in the way of generated code. */
@RpcService(queue = "$L \"q\" \\u0022 */ größe", podQueue = "$1\\{queue}.{host}")
public interface Awkward extends Serializable {
  int stub = 1;
  int fallback = 2;

  record Fallback(int value) {}

  record Delayed(int value) {}

  record Duration(int value) {}

  record Stub(int value) {}

  record Operation(int value) {}

  record RpcException(int value) {}

  record Objects(int value) {}

  record Override(int value) {}

  @Deprecated
  record Old(int value) {}

  static Awkward connect(dev.podrpc.RpcRuntime runtime) {
    return new AwkwardClient(runtime);
  }

  static AwkwardClient client(dev.podrpc.RpcRuntime runtime) {
    return new AwkwardClient(runtime);
  }

  Fallback ours(Delayed a, Duration b, Stub c, List<Operation> d, RpcException e, Objects f);

  void names(
      int runtime, int stub, int fallback, int failure, int args, int service, int java, int dev);

  void ping(String notPerPod);

  void after(int notADuration);

  void contract(int Awkward_Contract);

  @Rpc(value = "POST /$T/\"a\"\\/*/{$id}?$k", unwrap = "$S\"\\\n")
  String $dollar$(String $id, String $k, @JsonProperty("$N\"\\") String other);

  @Rpc("POST /over/int")
  int over(int value);

  @Rpc("POST /over/integer")
  int over(Integer value);

  @Rpc("POST /over/object")
  int over(Object value);

  @Deprecated
  Old old();

  @Deprecated(forRemoval = true)
  void doomed();

  @SuppressWarnings("unchecked")
  void lists(List<String>... lists);

  @SuppressWarnings("rawtypes")
  List raw(Map map);

  byte[] bytes(@Body byte[] bytes);

  String @Nullable [] arrays(@Nullable String[][] a, List<String>[] b, Map.@Nullable Entry<String, ?> c);

  CompletableFuture<?> anything(List<? super Integer> values);

  CompletableFuture<? super String> lower();

  Void boxed() throws IllegalStateException;

  @java.lang.Override
  String toString();
}
