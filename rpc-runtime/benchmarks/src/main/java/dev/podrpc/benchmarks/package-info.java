/** Measures podrpc beside its peers. {@link dev.podrpc.benchmarks.Main} runs it all. */
@NullMarked
package dev.podrpc.benchmarks;

import org.jspecify.annotations.NullMarked;
