package injection;

import com.google.inject.Guice;
import dagger.BindsInstance;
import dagger.Component;
import dev.podrpc.RpcRuntime;
import java.util.List;
import java.util.concurrent.Callable;

public final class Wiring implements Callable<List<String>> {
  @Component
  interface App {
    GreeterClient greeter();

    @Component.Factory
    interface Factory {
      App create(@BindsInstance RpcRuntime runtime);
    }
  }

  @Override
  public List<String> call() {
    try (RpcRuntime runtime = RpcRuntime.builder("test").uri("amqp://127.0.0.1:1").build()) {
      Greeter fromDagger = DaggerWiring_App.factory().create(runtime).greeter();
      Greeter fromGuice =
          Guice.createInjector(binder -> binder.bind(RpcRuntime.class).toInstance(runtime))
              .getInstance(GreeterClient.class);
      return List.of(fromDagger.getClass().getSimpleName(), fromGuice.getClass().getSimpleName());
    }
  }
}
