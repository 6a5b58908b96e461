package dev.podrpc;

/** The errors that a server's runtime sends by itself. Their names are the reasons on the wire. */
enum Refusal {
  BAD_REQUEST(400),
  ROUTE_NOT_FOUND(404),
  OVERLOADED(429),
  INTERNAL(500),
  REPLY_NOT_SENDABLE(500),
  OUTCOME_UNKNOWN(503),
  REQUEST_EXPIRED(503);

  final int statusCode;

  Refusal(int statusCode) {
    this.statusCode = statusCode;
  }
}
