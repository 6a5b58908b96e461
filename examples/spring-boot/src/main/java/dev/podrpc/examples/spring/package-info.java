/** A Spring Boot application whose pods each hold sessions, and any of which can end one. */
@NullMarked
package dev.podrpc.examples.spring;

import org.jspecify.annotations.NullMarked;
