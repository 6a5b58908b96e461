/** The runtime's threads: how they are named, how many there can be, and how they are shared. */
@NullMarked
package dev.podrpc.internal.thread;

import org.jspecify.annotations.NullMarked;
