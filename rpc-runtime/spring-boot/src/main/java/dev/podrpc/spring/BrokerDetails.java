package dev.podrpc.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Reads a {@code RabbitConnectionDetails} bean. It does so by reflection, since the interface is in
 * another package in each version of Boot.
 */
record BrokerDetails(Class<?> type, Object bean) {
  private static final String INTERFACE = "RabbitConnectionDetails";

  /**
   * Returns null if there is none, or only the one that Boot makes from {@code spring.rabbitmq.*}.
   */
  static @Nullable BrokerDetails in(ListableBeanFactory beans) {
    for (ConnectionDetails bean :
        BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, ConnectionDetails.class).values()) {
      for (Class<?> type : ClassUtils.getAllInterfacesAsSet(bean)) {
        Class<?> found =
            Stream.concat(Stream.of(type), Stream.of(type.getInterfaces()))
                .filter(each -> each.getSimpleName().equals(INTERFACE))
                .findFirst()
                .orElse(null);
        if (found != null && !bean.getClass().getSimpleName().equals("Properties" + INTERFACE)) {
          return new BrokerDetails(found, beans.getBean(found)); // Of several, the primary one.
        }
      }
    }
    return null;
  }

  /** As in Boot, a bundle turns TLS on, and so do the properties. */
  List<String> uris(boolean propertiesUseTls) {
    return ((List<?>) requireNonNull(get(type, bean, "getAddresses")))
        .stream()
            .map(
                address ->
                    RabbitSettings.uri(
                        propertiesUseTls || bundle() != null ? "amqps" : "amqp",
                        text("getUsername", "guest"),
                        text("getPassword", "guest"),
                        RabbitSettings.node(
                            String.valueOf(get(address.getClass(), address, "host")),
                            (Integer) get(address.getClass(), address, "port")),
                        text("getVirtualHost", "/")))
            .toList();
  }

  @Nullable SslBundle bundle() {
    return (SslBundle) get(type, bean, "getSslBundle");
  }

  private String text(String getter, String absent) {
    return Objects.toString(get(type, bean, getter), absent);
  }

  private static @Nullable Object get(Class<?> type, Object target, String getter) {
    Method method = ClassUtils.getMethod(type, getter);
    return ReflectionUtils.invokeMethod(method, target);
  }
}
