package dev.podrpc.tools;

/** What carries the values that are compared. */
enum MessageKind {
  REQUEST,
  REPLY,
  EVENT
}
