/**
 * What generated clients and bindings are written against. It stays compatible, so that generated
 * code runs on later runtimes, but it is not meant for code written by hand.
 */
@NullMarked
package dev.podrpc.generated;

import org.jspecify.annotations.NullMarked;
