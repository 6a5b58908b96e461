/** What the Spring Boot starter and the Quarkus extension share. It knows neither framework. */
@NullMarked
package dev.podrpc.internal.hosting;

import org.jspecify.annotations.NullMarked;
