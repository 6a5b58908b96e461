/** A service whose pods hold sessions. */
@NullMarked
package dev.podrpc.examples.spring.sessions;

import org.jspecify.annotations.NullMarked;
