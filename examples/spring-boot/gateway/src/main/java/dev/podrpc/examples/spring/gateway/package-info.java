/** An HTTP gateway to the session service. */
@NullMarked
package dev.podrpc.examples.spring.gateway;

import org.jspecify.annotations.NullMarked;
