package dev.podrpc.examples.spring.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcStatusException;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.spring.RpcClients;
import dev.podrpc.spring.ServerInterceptor;
import java.security.MessageDigest;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** One pod of the session service. The starter finds the bean that implements the contract. */
@SpringBootApplication
@RpcClients(SessionsV1.class)
public class SessionsApplication {
  // snippet:check-token
  @Bean
  @ServerInterceptor
  RpcInterceptor checkToken(@Value("${sessions.token}") String token) {
    return call -> {
      byte[] given = call.context().header("authorization").orElse("").getBytes(UTF_8);
      if (!MessageDigest.isEqual(given, token.getBytes(UTF_8))) {
        throw new RpcStatusException(401, "BAD_TOKEN", "The token is missing or wrong.");
      }
      return call.proceed();
    };
  }

  // end:check-token

  public static void main(String[] args) {
    SpringApplication.run(SessionsApplication.class, args);
  }
}
