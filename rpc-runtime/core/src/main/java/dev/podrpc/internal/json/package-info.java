/** Sets Jackson up to read JSON as Go writes it, and never to change a value by reading it. */
@NullMarked
package dev.podrpc.internal.json;

import org.jspecify.annotations.NullMarked;
