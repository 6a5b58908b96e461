/** The contracts, with their generated clients and bindings. */
@NullMarked
package dev.podrpc.examples.spring.contracts;

import org.jspecify.annotations.NullMarked;
