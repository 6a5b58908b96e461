package dev.podrpc.internal.health;

import java.time.Duration;

/** How often health is checked, and how long a check or a watched target has to answer. */
public record HealthOptions(Duration interval, Duration timeout) {}
