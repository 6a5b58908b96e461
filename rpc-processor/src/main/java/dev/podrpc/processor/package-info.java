/** The annotation processor. It takes each contract through parse and write, round by round. */
@NullMarked
package dev.podrpc.processor;

import org.jspecify.annotations.NullMarked;
