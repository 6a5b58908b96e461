/** Marks an interface as a contract, from which the processor writes a client and a binding. */
package dev.podrpc.annotation;
