package dev.podrpc.examples.spring.gateway;

import dev.podrpc.RpcInterceptor;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.spring.ClientInterceptor;
import dev.podrpc.spring.RpcClients;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

// snippet:application
@SpringBootApplication
@RpcClients(SessionsV1.class)
public class GatewayApplication {
  @Bean
  @ClientInterceptor
  RpcInterceptor sendToken(@Value("${sessions.token}") String token) {
    return call -> call.proceed(call.context().withHeader("authorization", token));
  }

  public static void main(String[] args) {
    SpringApplication.run(GatewayApplication.class, args);
  }
}
// end:application
