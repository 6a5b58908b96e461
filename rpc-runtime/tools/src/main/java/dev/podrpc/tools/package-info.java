/** Describes contracts as AsyncAPI documents, compares those, and has the command line. */
@NullMarked
package dev.podrpc.tools;

import org.jspecify.annotations.NullMarked;
