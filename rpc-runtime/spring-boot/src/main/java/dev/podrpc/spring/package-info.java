/** Gives a Spring Boot application a runtime and clients, and serves its beans' contracts. */
@NullMarked
package dev.podrpc.spring;

import org.jspecify.annotations.NullMarked;
