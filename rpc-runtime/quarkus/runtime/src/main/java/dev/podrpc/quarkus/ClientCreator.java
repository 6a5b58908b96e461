package dev.podrpc.quarkus;

import static java.util.Objects.requireNonNull;

import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.hosting.ContractType;
import io.quarkus.arc.BeanCreator;
import io.quarkus.arc.SyntheticCreationalContext;

/**
 * Makes the client or publisher of one contract. It is public for the code that Quarkus generates.
 */
public final class ClientCreator implements BeanCreator<Object> {
  /** The parameter that holds the contract's class. */
  public static final String CONTRACT = "contract";

  /** For Quarkus. */
  public ClientCreator() {}

  @Override
  public Object create(SyntheticCreationalContext<Object> context) {
    return new ContractType((Class<?>) requireNonNull(context.getParams().get(CONTRACT)))
        .newClient(context.getInjectedReference(RpcRuntime.class));
  }
}
