package dev.culebra.internal.core;

/**
 * What all views of one allocation share, and nothing else holds: once it is unreachable, the
 * program can no longer close the allocation.
 */
public record Backing(Allocation allocation) {}
