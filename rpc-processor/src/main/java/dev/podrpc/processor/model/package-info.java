/** A valid contract as plain data. It knows neither the compiler nor the code that is written. */
@NullMarked
package dev.podrpc.processor.model;

import org.jspecify.annotations.NullMarked;
