/** The beans of the Quarkus extension. Applications name none of these classes. */
@NullMarked
package dev.podrpc.quarkus;

import org.jspecify.annotations.NullMarked;
