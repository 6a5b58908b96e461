/** The runtime's threads: how they are named, bounded and kept from waiting on users' code. */
@NullMarked
package dev.podrpc.internal.thread;

import org.jspecify.annotations.NullMarked;
