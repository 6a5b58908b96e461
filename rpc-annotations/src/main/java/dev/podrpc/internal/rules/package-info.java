/**
 * Rules that the processor, the runtime and the Spring Boot starter must agree on. They live in
 * this jar because it is the only one that all three depend on. They are not public API.
 */
package dev.podrpc.internal.rules;
