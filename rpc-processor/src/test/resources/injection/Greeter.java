package injection;

@dev.podrpc.annotation.RpcService(queue = "greeter")
public interface Greeter {
  String greet(String name);
}
