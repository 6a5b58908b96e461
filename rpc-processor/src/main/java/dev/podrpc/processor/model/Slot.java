package dev.podrpc.processor.model;

import org.jspecify.annotations.Nullable;

/**
 * The declared type of a parameter or a result.
 *
 * @param nullable whether the type or its declaration is marked as nullable
 * @param annotation the mark on the declaration, unless printing the type prints it too
 */
public record Slot(TypeRef type, boolean nullable, @Nullable ClassRef annotation) {}
