/** Lets a contract have Kotlin's suspend functions and flows. */
@NullMarked
package dev.podrpc.kotlin;

import org.jspecify.annotations.NullMarked;
