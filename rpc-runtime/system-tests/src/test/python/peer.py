"""A peer that knows docs/reference/wire.md and nothing of podrpc's code. It serves as the Go services do.

    peer.py URI call QUEUE ENCODING REQUEST...         sends each request, and prints each reply on a line
    peer.py URI stream QUEUE ENCODING REQUEST          reads a stream, and prints each item on a line
    peer.py URI send QUEUE ENCODING REQUEST FILE SIZE  streams a file in items of SIZE bytes, and prints in hex
                                                       the bytes that come back, as items or as one result
    peer.py URI serve QUEUE HOST_ID                    serves a shelf of books until it is ended

ENCODING is JSON or CBOR. A REQUEST is written in JSON either way.
"""

import base64
import json
import sys
import time
from datetime import datetime, timezone
from urllib.parse import parse_qsl, unquote

import cbor2
import pika

KEEP_ALIVE_SECONDS = 2
PATIENCE_SECONDS = 30


class Json:
    def write(value):
        return json.dumps(value, default=lambda data: base64.b64encode(data).decode()).encode()

    read = json.loads
    to_bytes = base64.b64decode


class Cbor:
    write = cbor2.dumps
    read = cbor2.loads
    to_bytes = memoryview  # It refuses text, so base64 cannot pass for a byte string.


def call(connection, queue, encoding, request):
    channel = connection.channel()
    replies = channel.queue_declare("", exclusive=True, auto_delete=True).method.queue
    properties = pika.BasicProperties(content_type="text/plain", reply_to=replies)
    channel.basic_publish("", queue, encoding.write(request), properties)
    _, _, body = next(channel.consume(replies, auto_ack=True, inactivity_timeout=PATIENCE_SECONDS))
    channel.close()
    if body is None:
        sys.exit(f"no reply to {request}")
    return encoding.read(body)


def stream(connection, queue, encoding, request, room=8):
    channel = connection.channel()
    replies = channel.queue_declare("", exclusive=True, auto_delete=True).method.queue
    count = 0

    def send(to, kind, body):
        headers = {"podrpc-stream-items": count + room}
        channel.basic_publish("", to, body, pika.BasicProperties(type=kind, reply_to=replies, correlation_id="1", headers=headers))

    send(queue, None, encoding.write(request))
    for _, _, body in channel.consume(replies, auto_ack=True, inactivity_timeout=PATIENCE_SECONDS):
        reply = encoding.read(body) if body else {}
        if reply.get("data_type") != "podrpc_stream" or reply["data"]["first"] != count:
            sys.exit(f"the stream broke after {count} items: {reply}")
        yield from reply["data"]["items"]
        count += len(reply["data"]["items"])
        if reply["data"]["end"]:
            return
        send(reply["data"]["control"], "podrpc.credit", b"")


class Input:
    """The caller's stream, which goes out as the pod gives credit."""

    def __init__(self, encoding, items):
        self.encoding, self.items = encoding, items
        self.credit = {"items": 0, "bytes": 0, "done": False}
        self.count = self.bytes = 0
        self.ended = False

    def next_part(self, keep_alive):
        """Returns None if there is nothing to send now."""
        if self.ended or self.credit["done"]:
            return None
        first = self.count
        while self.count < min(len(self.items), self.credit["items"]) and self.bytes < self.credit["bytes"]:
            self.bytes += len(self.encoding.write(self.items[self.count]))
            self.count += 1
        self.ended = self.count == len(self.items)
        if self.count == first and not self.ended and not keep_alive:
            return None
        data = {"first": first, "end": self.ended, "items": self.items[first : self.count]}
        return self.encoding.write({"status_code": 206, "data_type": "podrpc_stream", "data": data})


def send_stream(connection, queue, encoding, request, items, room=8):
    """Sends the items, and meanwhile yields the pod's items, or else its one result."""
    channel = connection.channel()
    replies = channel.queue_declare("", exclusive=True, auto_delete=True).method.queue
    source, control, count = Input(encoding, items), None, 0
    heard_at = kept_alive_at = time.monotonic()

    def send(to, kind, body, headers):
        channel.basic_publish("", to, body, pika.BasicProperties(type=kind, reply_to=replies, correlation_id="1", headers=headers))

    send(queue, None, encoding.write(request), {"podrpc-stream-items": room, "podrpc-stream-input": PATIENCE_SECONDS * 1000})
    for _, _, body in channel.consume(replies, auto_ack=True, inactivity_timeout=0.5):
        now, before = time.monotonic(), count
        if body is not None:
            heard_at, reply = now, encoding.read(body)
            if reply["status_code"] >= 300:
                sys.exit(f"the call failed: {reply}")
            part = reply.get("data")
            if reply["data_type"] != "podrpc_stream":
                yield part
                return
            if "credit" in part:
                source.credit = part["credit"]
            elif part["first"] != count:
                sys.exit(f"a message is missing after {count} items")
            else:
                control = part["control"]
                yield from part["items"]
                count += len(part["items"])
                if part["end"]:
                    return
        elif now - heard_at > PATIENCE_SECONDS:
            sys.exit("the pod is silent")
        if control:
            keep_alive = now - kept_alive_at > KEEP_ALIVE_SECONDS
            kept_alive_at = now if keep_alive else kept_alive_at
            if keep_alive or count > before:
                send(control, "podrpc.credit", b"", {"podrpc-stream-items": count + room})
            if message := source.next_part(keep_alive):
                send(control, "podrpc.items", message, {})


def ok(data):
    return {"status_code": 200, "data_type": "application/json", "data": data}


def answer(shelf, host_id, request):
    path, _, query = request["uri"].partition("?")
    match [request["method"], *map(unquote, path.split("/")[1:])]:
        case ["GET", "v1", "ping"]:
            return ok({"host_id": host_id, "timestamp": datetime.now(timezone.utc).isoformat()})
        case ["GET", "v1", "books", "count"]:
            return ok({"count": len(shelf), "asked_by": request["publisher"]})
        case ["GET", "v1", "books"]:
            tags = set(dict(parse_qsl(query))["tags"].split(","))
            return ok([book for book in shelf.values() if tags <= set(book.get("tags", []))] or None)
        case ["PUT", "v1", "books", isbn]:
            shelf[isbn] = {key: value for key, value in request["data"].items() if value}
            return ok(shelf[isbn])
        case ["GET", "v1", "books", isbn] if isbn in shelf:
            return ok(shelf[isbn])
        case ["GET", "v1", "books", isbn]:
            error = {"status": "NOT_FOUND", "reason": "NO_BOOK", "domain": "shelf", "message": isbn}
            return {"status_code": 404, "data_type": "voipbin_error", "data": error}
        case ["POST", "v1", "screen"]:
            return ok(f"{host_id} shows {request['data']['text']}")
    return {"status_code": 404, "data_type": ""}


def serve(connection, queue, host_id):
    shelf = {}

    def on_request(channel, delivery, properties, body):
        reply = json.dumps(answer(shelf, host_id, json.loads(body))).encode()
        echo = pika.BasicProperties(content_type="text/plain", correlation_id=properties.correlation_id)
        channel.basic_publish("", properties.reply_to, reply, echo)
        channel.basic_ack(delivery.delivery_tag)

    channel = connection.channel()
    own = f"kiosk.{host_id}.request"
    channel.queue_declare(queue, durable=True)
    channel.queue_declare(own, exclusive=True, auto_delete=True)
    channel.basic_consume(queue, on_request)
    channel.basic_consume(own, on_request)
    print("ready", flush=True)
    channel.start_consuming()


def run_caller(connection, mode, queue, encoding, *rest):
    if mode == "stream":
        yield from map(json.dumps, stream(connection, queue, encoding, json.loads(rest[0])))
    elif mode == "send":
        with open(rest[1], "rb") as file:
            items = list(iter(lambda: file.read(int(rest[2])), b""))
        for value in send_stream(connection, queue, encoding, json.loads(rest[0]), items):
            yield encoding.to_bytes(value).hex()
    else:
        for request in rest:
            yield json.dumps(call(connection, queue, encoding, json.loads(request)))


def main(uri, mode, queue, *rest):
    with pika.BlockingConnection(pika.URLParameters(uri)) as connection:
        if mode == "serve":
            serve(connection, queue, *rest)
        else:
            for line in run_caller(connection, mode, queue, {"JSON": Json, "CBOR": Cbor}[rest[0]], *rest[1:]):
                print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
