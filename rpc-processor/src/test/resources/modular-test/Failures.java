import dev.podrpc.RpcException;
import dev.podrpc.testing.RpcExceptions;
import java.util.List;

/** Prints exceptions that rpc-testing makes, each with the module of its class. */
public final class Failures {
  public static void main(String[] arguments) {
    for (RpcException each :
        List.of(RpcExceptions.timeout(), RpcExceptions.status(404, "NO_ROOM", "No such room.", 7))) {
      System.out.println(each.getClass().getModule() + ": " + each.getMessage());
    }
  }
}
