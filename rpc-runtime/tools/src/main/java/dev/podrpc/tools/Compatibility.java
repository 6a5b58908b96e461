package dev.podrpc.tools;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares the methods of two documents. Methods are paired by what is on the wire, so Java names
 * can change freely.
 */
final class Compatibility {
  static final String SERVE_BOTH_QUEUES =
      "Serve both queues with two contracts until every caller has moved";
  static final String ADD_A_METHOD =
      "Add a new method, move every caller to it, and only then remove the old one";

  private Compatibility() {}

  static List<BreakingChange> compare(Document before, Document after) {
    List<BreakingChange> changes = new ArrayList<>();
    Map<List<String>, Document.Operation> byAddress = new HashMap<>();
    after.operations().forEach(each -> byAddress.put(each.address(), each));
    for (Document.Operation old : before.operations()) {
      Document.Operation now = byAddress.get(old.address());
      if (now == null) {
        changes.add(gone(old, after));
      } else if (old.isEvent()) {
        new KeywordComparison(before, after, changes, MessageKind.EVENT)
            .compare(old.id(), old.call(), now.call());
        new SchemaComparison(before, after, changes, MessageKind.EVENT)
            .compare(old.id() + ", event", old.request(), now.request());
      } else {
        compare(old, now, before, after, changes);
      }
    }
    return changes.stream().distinct().toList();
  }

  private static void compare(
      Document.Operation old,
      Document.Operation now,
      Document before,
      Document after,
      List<BreakingChange> changes) {
    RoutingKeys.compare(old, now, changes);
    if (old.call().path("idempotent").asBoolean(false)
        && !now.call().path("idempotent").asBoolean(false)) {
      changes.add(
          new BreakingChange(
              old.id(),
              "the method is no longer idempotent, but old callers and pods may still run a request twice",
              ADD_A_METHOD));
    }
    if (!old.call().has("encoding") && now.call().has("encoding")) {
      changes.add(
          new BreakingChange(
              old.id(),
              "callers now send CBOR, which Go pods and pods before podrpc 0.3 cannot read",
              "First run podrpc 0.3 or later on every pod, and then accept this change"));
    }
    if (old.call().has("input") != now.call().has("input")) {
      changes.add(
          new BreakingChange(
              old.id(),
              "a stream parameter was "
                  + (now.call().has("input") ? "added" : "removed")
                  + ", so calls between old and new sides fail",
              ADD_A_METHOD));
      return;
    }
    if (old.call().path("stream").asBoolean(false) != now.call().path("stream").asBoolean(false)) {
      changes.add(
          new BreakingChange(
              old.id(), "the method changed between one result and a stream", ADD_A_METHOD));
      return;
    }
    List<String> oldVariables = old.variables();
    List<String> newVariables = now.variables();
    Positions.compare(old.id() + ", path value ", oldVariables, newVariables, changes);
    new KeywordComparison(before, after, changes, MessageKind.REQUEST)
        .compare(old.id(), old.call(), now.call());
    SchemaComparison schemas = new SchemaComparison(before, after, changes, MessageKind.REQUEST);
    for (int i = 0; i < oldVariables.size(); i++) {
      schemas.compare(
          old.id() + ", path value " + oldVariables.get(i),
          old.call().at("/pathValues/properties").path(oldVariables.get(i)),
          now.call().at("/pathValues/properties").path(newVariables.get(i)));
    }
    schemas.compare(old.id() + ", query", old.call().path("query"), now.call().path("query"));
    schemas.compare(old.id() + ", request", old.request(), now.request());
    if (old.call().has("input")) {
      schemas.compare(old.id() + ", input[]", before.inputOf(old), after.inputOf(now));
    }
    new SchemaComparison(before, after, changes, MessageKind.REPLY)
        .compare(old.id() + ", reply", old.reply(), now.reply());
  }

  private static BreakingChange gone(Document.Operation old, Document after) {
    Document.Operation now =
        after.operations().stream()
            .filter(each -> each.id().equals(old.id()))
            .findFirst()
            .orElse(null);
    if (now != null && old.isEvent() != now.isEvent()) {
      return new BreakingChange(
          old.id(),
          "the method changed between a call and an event, so old and new sides do not meet",
          "Add a second contract, move to it, and only then remove the old one");
    }
    if (old.isEvent()) {
      return EventSchemas.gone(old, now);
    }
    if (now == null) {
      return new BreakingChange(
          old.id(),
          "the method for " + old.route() + " was removed or renamed, so old callers get a 404",
          "To rename a method, keep its route with @Rpc. Remove one only when no caller uses it");
    }
    if (!old.call().path("perPod").equals(now.call().path("perPod"))) {
      return new BreakingChange(
          old.id(),
          "the per-pod marking changed, so old and new sides use different queues",
          ADD_A_METHOD);
    }
    if (!old.queue().equals(now.queue())) {
      return new BreakingChange(
          old.id(),
          "the queue changed from "
              + old.queue()
              + " to "
              + now.queue()
              + ", so old and new sides do not meet",
          SERVE_BOTH_QUEUES);
    }
    return new BreakingChange(
        old.id(),
        "the route changed from "
            + old.route()
            + " to "
            + now.route()
            + ", so the other side answers 404",
        ADD_A_METHOD);
  }
}
