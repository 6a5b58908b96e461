/** What a request passes on to the calls that its handler makes. */
@NullMarked
package dev.podrpc.internal.context;

import org.jspecify.annotations.NullMarked;
