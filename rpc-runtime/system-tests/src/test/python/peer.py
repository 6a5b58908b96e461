"""A peer that knows podrpc's wire and nothing of its code. It behaves as the Go services do.

    peer.py URI call QUEUE REQUEST...   sends each request, and prints each reply on a line
    peer.py URI stream QUEUE REQUEST    reads a stream, and prints each item on a line
    peer.py URI serve QUEUE HOST_ID     serves a shelf of books until it is ended
"""

import json
import sys
from datetime import datetime, timezone
from urllib.parse import parse_qsl, unquote

import pika


def call(connection, queue, request):
    channel = connection.channel()
    replies = channel.queue_declare("", exclusive=True, auto_delete=True).method.queue
    properties = pika.BasicProperties(content_type="text/plain", reply_to=replies)
    channel.basic_publish("", queue, json.dumps(request).encode(), properties)
    _, _, body = next(channel.consume(replies, auto_ack=True, inactivity_timeout=30))
    channel.close()
    if body is None:
        sys.exit(f"no reply to {request}")
    return json.loads(body)


def stream(connection, queue, request, room=8):
    channel = connection.channel()
    replies = channel.queue_declare("", exclusive=True, auto_delete=True).method.queue
    count = 0

    def send(to, kind, body):
        headers = {"podrpc-stream-items": count + room}
        channel.basic_publish("", to, body, pika.BasicProperties(type=kind, reply_to=replies, correlation_id="1", headers=headers))

    send(queue, None, json.dumps(request).encode())
    for _, _, body in channel.consume(replies, auto_ack=True, inactivity_timeout=30):
        reply = json.loads(body or "{}")
        if reply.get("data_type") != "podrpc_stream" or reply["data"]["first"] != count:
            sys.exit(f"the stream broke after {count} items: {reply}")
        yield from reply["data"]["items"]
        count += len(reply["data"]["items"])
        if reply["data"]["end"]:
            return
        send(reply["data"]["control"], "podrpc.credit", b"")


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


def main(uri, mode, queue, *rest):
    with pika.BlockingConnection(pika.URLParameters(uri)) as connection:
        if mode == "serve":
            serve(connection, queue, *rest)
        elif mode == "stream":
            for item in stream(connection, queue, json.loads(rest[0])):
                print(json.dumps(item), flush=True)
        else:
            for request in rest:
                print(json.dumps(call(connection, queue, json.loads(request))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
