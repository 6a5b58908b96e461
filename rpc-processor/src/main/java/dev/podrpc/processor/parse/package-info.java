/** Reads a contract from the compiler into the model, and reports every mistake in it. */
@NullMarked
package dev.podrpc.processor.parse;

import org.jspecify.annotations.NullMarked;
