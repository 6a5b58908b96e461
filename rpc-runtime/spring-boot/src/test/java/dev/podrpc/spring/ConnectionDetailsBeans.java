package dev.podrpc.spring;

import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.List;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.ClassUtils;

/** Defines RabbitConnectionDetails beans, whose interface is in another package in each Boot. */
final class ConnectionDetailsBeans {
  private static final String BOOT_3 =
      "org.springframework.boot.autoconfigure.amqp.RabbitConnectionDetails";
  private static final String BOOT_4 =
      "org.springframework.boot.rabbitmq.autoconfigure.RabbitConnectionDetails";

  private ConnectionDetailsBeans() {}

  /** The bundle may be null. */
  static ApplicationContextInitializer<GenericApplicationContext> define(
      String name, URI broker, SslBundle bundle, boolean primary)
      throws ReflectiveOperationException {
    Class<?> type = Class.forName(ClassUtils.isPresent(BOOT_3, null) ? BOOT_3 : BOOT_4);
    Object address =
        Class.forName(type.getName() + "$Address")
            .getConstructor(String.class, int.class)
            .newInstance(broker.getHost(), broker.getPort());
    Object details =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "getAddresses" -> List.of(address);
                  case "getVirtualHost" -> broker.getPath().substring(1);
                  case "getSslBundle" -> bundle;
                  case "hashCode" -> 1;
                  case "equals" -> false;
                  default -> null;
                });
    return context -> register(context, name, type, details, primary);
  }

  private static <T> void register(
      GenericApplicationContext context, String name, Class<T> type, Object bean, boolean primary) {
    context.registerBean(
        name, type, () -> type.cast(bean), definition -> definition.setPrimary(primary));
  }
}
