package dev.podrpc.examples.spring;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** One pod. It needs no code for podrpc: the starter finds the contract and its bean. */
@SpringBootApplication
public class SessionsApplication {
  public static void main(String[] args) {
    SpringApplication.run(SessionsApplication.class, args);
  }
}
