/** Turns the model into source files. It takes the model to be valid, and reports nothing. */
@NullMarked
package dev.podrpc.processor.write;

import org.jspecify.annotations.NullMarked;
