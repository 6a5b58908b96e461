package dev.podrpc.spring.app;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Makes this package the application's. */
@EnableAutoConfiguration
public class App {}
