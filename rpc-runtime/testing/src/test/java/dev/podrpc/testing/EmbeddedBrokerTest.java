package dev.podrpc.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class EmbeddedBrokerTest {
  /** A program that uses the broker for a second as it exits, as a draining application does. */
  static final class Exiting {
    public static void main(String[] arguments) {
      String uri = EmbeddedBroker.start().uri();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> use(uri)));
      System.exit(0);
    }

    private static void use(String uri) {
      ConnectionFactory factory = new ConnectionFactory();
      factory.setAutomaticRecoveryEnabled(false);
      try {
        factory.setUri(uri);
        try (Connection connection = factory.newConnection()) {
          Thread.sleep(1000);
          connection.createChannel().queueDeclare();
        }
        System.out.println("the broker answered");
      } catch (Exception e) {
        System.out.println(e);
      }
    }
  }

  @Test
  @Timeout(120)
  void theBrokerOutlastsShutdownHooks() throws Exception {
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Exiting.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(program.inputReader().lines()).contains("the broker answered");
  }
}
